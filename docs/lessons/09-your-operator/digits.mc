operator DIGITS (integer n -> integer count)
    "Counts the decimal digits of an integer that is not negative."
    if FULL != only_b call top_in_b
    if B.above_mantissa goto invalid_operand
    T := B; B := 0
.again:
    T := T / 10
    B := B + 1; if T goto .again else done
