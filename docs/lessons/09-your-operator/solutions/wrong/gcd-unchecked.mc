operator GCD (integer b, integer a -> integer divisor)
    "Leaves the greatest common divisor of two integers that are not negative."
    if FULL != both call fill_ab
    AROF := 0; if not A done
.divide:
    A := B mod A; B := A; if A goto .divide else done
