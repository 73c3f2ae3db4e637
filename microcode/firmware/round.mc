% The end of every arithmetic operator: rounding a result to 13 octal digits, and packing it into a word.

% W has a result's sign in bit 0. Bit 1 is set if it is one of Scheme's reals, as exactness.mc explains. The same two
% bits lie side by side in an operand, so one transfer puts in both.
field sign_and_inexact = [47:2]
field wants_inexact = [1:1]

% In: the magnitude is T times 8 to the E, with T below 2 to the 62; W = the sign.
% Replaces the two operands by the result, and ends the operator.
deliver:
    if T goto round
    B := 0; AROF := 0; done

% The same, when T is not zero. Ties round away from zero.
round:
    K := surplus T
    T := T rounded K
    E := E + K; if not T.above_mantissa goto pack_single
    E := E + 1; T := T.[39:37]                          % rounding carried into a fourteenth digit

% The same, when T fits a mantissa.
pack_single:
    U := E signed E.negative; T.sign_and_inexact := W; T.exponent_sign := E.negative; if U > 63 goto .out_of_range
    B.[63:19] := T.[63:19]; B.exponent := U; B.mantissa := T; AROF := 0; done
.out_of_range:
    if E > 0 goto exponent_overflow
    if T.inexact goto inexact_zero else goto exponent_underflow
