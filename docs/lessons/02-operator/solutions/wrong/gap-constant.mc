operator GAP (b, a -> integer distance)
    "Leaves the distance between two integers that are not negative."
    if FULL != both call fill_ab
    T := A or B; if T.above_mantissa goto invalid_operand
    B := 5; AROF := 0; done
