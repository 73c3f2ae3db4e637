operator SUCC (integer n -> integer successor)
    "Adds one to an integer that is not negative."
    if FULL != only_b call top_in_b
    if B.above_mantissa goto invalid_operand
    B := B + 1; done
