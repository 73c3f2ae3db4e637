% Scaling by powers of ten, which is how numbers become decimal digits.
%
% The operand is first rounded to an integer, and the result has the operand's precision. The power is from 0 to 12,
% and comes in the code or, under a name that begins with D, on the stack. A remainder is left as decimal digits of
% four bits each, starting at the top of a word, ready to be unpacked.

field first_digit = [47:4]
constant most_digits = 12

operator SCLF number power (n -> scaled)
    "Multiplies an integer by a power of ten."
    W := syllable; goto scale_left

operator DSLF (n, integer power -> scaled)
    "Scales like SCLF, by the power on top of the stack."
    call take_power
scale_left:
    call take_scaled
.again:
    W := W - 1; if W < 0 goto leave_integer else call append_digit
    goto .again

operator SCRT number power (n -> scaled)
    "Divides an integer by a power of ten, and cuts the quotient toward zero."
    W := syllable; goto scale_and_cut

operator DSRT (n, integer power -> scaled)
    "Scales like SCRT, by the power on top of the stack."
    call take_power
scale_and_cut:
    call scale_right
    goto leave_integer

operator SCRR number power (n -> scaled)
    "Divides an integer by a power of ten, and rounds the quotient, with halves going away from zero."
    W := syllable; goto scale_and_round

operator DSRR (n, integer power -> scaled)
    "Scales like SCRR, by the power on top of the stack."
    call take_power
scale_and_round:
    call scale_right
    if C.first_digit < 5 goto leave_integer
    U := U + 1
    T := T + U.above_mantissa; U := U.mantissa; goto leave_integer

private operator SCRS number power (n -> digits, scaled)
    "Scales like SCRT, and leaves the digits of the remainder under the quotient."
    W := syllable; goto scale_and_save

private operator DSRS (n, integer power -> digits, scaled)
    "Scales like SCRS, by the power on top of the stack."
    call take_power
scale_and_save:
    call scale_right
    M[S + 1] := C; S := S + 1; goto leave_integer

operator SCRF number power (n -> digits)
    "Divides an integer by a power of ten, and leaves only the digits of the remainder; losing others sets the overflow flag."
    W := syllable; goto scale_finally

operator DSRF (n, integer power -> digits)
    "Scales like SCRF, by the power on top of the stack."
    call take_power
scale_finally:
    call scale_right
    T := T or U; U := C; if not T goto leave_single else call find_flags
    Z.overflow_flag := 1
    M[W] := Z; goto leave_single

% Take the top item off the stack. Out: W = that item, as an integer.
take_power:
    if not AROF call fill_a
    C := A; call make_integer
    W := C; AROF := 0; return

% Take the number to be scaled. In: W = the power. Out: as round_to_integer; E = the number's tag; C = 0.
take_scaled:
    if FULL != only_b call top_in_b
    E := B.tag; C := 0; if W > most_digits goto invalid_operand else call take_number
    goto round_to_integer

% Take the number, and divide it by ten W times. Out: as take_scaled, but C = the digits that came off.
scale_right:
    call take_scaled
.again:
    W := W - 1; if W < 0 return
    U.above_mantissa := T mod 10                        % short division: what T leaves over is carried into U
    T := T / 10
    C.first_digit := U mod 10; C.[43:44] := C.[47:44]
    U := U / 10; goto .again

% Multiply the integer in T and U by ten, and add C.
append_digit:
    U := U * 10
    U := U + C
    T := T * 10
    T := T + U.above_mantissa; U := U.mantissa; if T.above_mantissa goto integer_overflow else return
