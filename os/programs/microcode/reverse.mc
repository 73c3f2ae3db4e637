% An operator for p3.alg.

operator reverse (integer n -> integer reversed)
    "Leaves a non-negative integer with its decimal digits in the opposite order."
    if not AROF call fill_a
    if A.above_mantissa goto invalid_operand
.digit:
    T := T * 10
    U := A mod 10
    T := T + U
    A := A / 10; if A goto .digit
    A := T; if T.above_mantissa goto integer_overflow else done
