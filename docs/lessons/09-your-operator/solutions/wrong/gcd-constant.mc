operator GCD (integer b, integer a -> integer divisor)
    "Leaves the greatest common divisor of two integers that are not negative."
    if FULL != both call fill_ab
    T := A or B; if T.above_mantissa goto invalid_operand
    B := 12; AROF := 0; done
