% What the MCP's mathematical functions are built from. Both operators work on plain binary numbers, and so need none
% of the aligning and rounding that each step would need in floating point.

private operator MULF (integer n, fraction -> integer product)
    "Multiplies a non-negative integer by the first 20 octal places of a fraction's magnitude, and rounds to an integer."
    if FULL != both call fill_ab
    K := A.exponent signed A.exponent_sign; if A.tag != operand goto invalid_operand
    Z := zeros A.mantissa; if B.above_mantissa goto invalid_operand
    K := K + 13; if K > Z goto .too_large
.multiply:
    K := K + 7
    V := A.mantissa scaled K
    T := B high V
    B := T rounded 7; AROF := 0; done
.too_large:
    if A.mantissa goto invalid_operand else goto .multiply

% Newton's method doubles the number of good bits with each step: from 5 to 11, 23 and then more than are needed.
private operator FSQR (x -> root)
    "Replaces the top operand, which must not be negative, by its square root."
    if FULL != only_b call top_in_b
    K := zeros B.mantissa; if B.tag != operand goto invalid_operand
    E := B.exponent signed B.exponent_sign; if not B.mantissa goto deliver
    E := E - K; if B.sign goto invalid_operand

    % Let the operand be U times 8 to an even power, where U has 20 or 21 digits.
    Z := 8 - E.[0:1]
    K := K + Z
    U := B.mantissa scaled K
    E := E - Z
    E := E + 248                                        % to halve it, make it positive
    E := E.[63:63] - 128                                % half of it, less the four digits that the last step adds

    % The first guess is one step from a power of two, which needs no division. That is always too large.
    K := bits U
    T := 1 << K.[6:6]
    V := U >> K.[6:6]
    T := T + V
    T := T.[63:63] - T.[63:58]

    V := U / T
    T := T + V
    V := U / T.[63:63]
    T := T.[63:63] + V
    T := T.[63:63] + 1                                  % which is sure to be above the root

    % The last step finds four more digits from what the square has too much.
    V := T * T
    V := V - U
    V := V << 11
    V := V / T
    T := T << 12
    T := T - V
    T := T - 1

    % T is the root cut to an integer, or one more. Only the low bits of the two squares can differ.
    U := U << 24
    V := T * T
    V := U - V
    T := T - V.negative; goto round
