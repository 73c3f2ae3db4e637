% Integer arithmetic that loses no digits.
%
% ADD, SUBT and MULT round a result that outgrows 39 bits, which would ruin `a * b mod m`. Where every digit counts,
% the compiler uses these instead. Given two integers whose result does not fit a word, they leave it as a double.
% Given anything else, they do just what the ordinary operators do.

private operator ADDW (b, a -> sum)
    "Adds like ADD, but leaves a double if the sum of two integers is too large for one."
    if FULL != both call fill_ab
    T := A or B; if T.above_mantissa goto long_sum
    W := B + A; if W.above_mantissa goto add_doubles
    B := W; AROF := 0; done

private operator SUBW (b, a -> difference)
    "Subtracts like SUBT, but leaves a double if the difference of two integers is too large for one."
    if FULL != both call fill_ab
    T := A or B; C := 1

% In: T = A or B; C = 1 to subtract.
long_sum:
    if T.tag != operand goto add_doubles
    if T.exponent goto add_any else call signed_sum
    W := T.negative; T := T signed T.negative; if T.above_mantissa goto add_doubles else goto deliver

private operator MULW (b, a -> product)
    "Multiplies like MULT, but leaves a double if the product of two integers is too large for one."
    if FULL != both call fill_ab
    T := A or B; if T.tag != operand goto multiply_doubles
    W := A.sign xor B.sign; if T.exponent goto multiply_reals
    T := B.mantissa high A.mantissa; if T goto multiply_doubles
    T := B.mantissa * A.mantissa; goto deliver

private operator CHKW (double x -> double x)
    "Faults with integer overflow if the top operand is a double with more than 26 octal digits before its point."
    if FULL != only_b call top_in_b
    if B.tag = operand done else call take_number
    if Z > 13 goto integer_overflow else goto deliver_double
