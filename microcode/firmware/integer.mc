% Turning reals into integers.

operator NTGR (x -> integer n)
    "Rounds the top operand to the nearest integer, with halves going up."
    if FULL != only_b call top_in_b
    C := B; if not B.above_mantissa done
    K := C.exponent signed C.exponent_sign; if C.tag = operand call scale_to_integer else goto round_double
    B := C; done

operator NTIA (x -> integer n)
    "Cuts the top operand toward zero to an integer."
    if FULL != only_b call top_in_b
    K := 0 - B.exponent; C := B; if not B.exponent_sign goto .whole
    C.mantissa := C.mantissa scaled K; C.scale := 0
.whole:
    if B.tag = operand call make_integer else goto cut_double
    B := C; done

% Replace C by the floor of C + 1/2, in integer form. Destroys K and Z.
% A negative result has bit 46 set, so to a test of all of C it is larger than any bound. One test checks both ends.
make_integer:
    K := C.exponent signed C.exponent_sign; if C.tag != operand goto invalid_operand
scale_to_integer:
    C.scale := 0; C.[47:1] := 0; if not C.mantissa goto .zero
    Z := zeros C.mantissa; if K < 0 goto .fraction
    C.mantissa := C.mantissa scaled K; if Z < K goto integer_overflow else return
.fraction:
    Z := C.mantissa + C.mantissa                        % count in halves
    Z := Z - C.sign                                     % below zero, up is toward the smaller magnitude
    Z := Z scaled K
    Z := Z + 1
    C.mantissa := Z.[39:39]; if C.mantissa return
.zero:
    C := 0; return
