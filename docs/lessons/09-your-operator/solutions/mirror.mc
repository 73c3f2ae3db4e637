operator MIRROR (integer n -> integer mirrored)
    "Reverses the decimal digits of an integer that is not negative."
    if FULL != only_b call top_in_b
    if B.above_mantissa goto invalid_operand
    T := B; B := 0
.again:
    U := T mod 10
    B := B * 10
    B := B + U
    T := T / 10; if T goto .again else done
