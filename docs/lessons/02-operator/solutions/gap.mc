operator GAP (b, a -> integer distance)
    "Leaves the distance between two integers that are not negative."
    if FULL != both call fill_ab
    T := A or B; if T.above_mantissa goto invalid_operand
    B := B - A; AROF := 0; if B >= 0 done
    B := 0 - B; done
