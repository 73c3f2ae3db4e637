% An operator for p1.alg and p3.alg.

operator gcd (integer a, integer b -> integer divisor)
    "Leaves the greatest common divisor of two non-negative integers."
    if FULL != both call fill_ab
    T := A or B; if T.above_mantissa goto invalid_operand
.again:
    if not A goto .found
    A := B mod A; B := A; goto .again
.found:
    AROF := 0; done
