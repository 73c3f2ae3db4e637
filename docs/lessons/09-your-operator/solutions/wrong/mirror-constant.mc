operator MIRROR (integer n -> integer mirrored)
    "Reverses the decimal digits of an integer that is not negative."
    if FULL != only_b call top_in_b
    if B.above_mantissa goto invalid_operand
    B := 321; done
