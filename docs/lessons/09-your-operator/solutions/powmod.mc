operator POWMOD (integer base, integer exponent, integer modulus -> integer power)
    "Raises a base to a power, modulo a number below 1,000,000. No operand may be negative."
    if FULL != both call fill_ab
    U := M[S]; T := A or B
    T := T or U; if T.above_mantissa goto invalid_operand
    if not A goto divide_by_zero
    S := S - 1; E := B; AROF := 0
    B := 1 mod A; if not E done
    U := U mod A
.bit:
    T := E and 1; if not T goto .square
    B := B * U
    B := B mod A
.square:
    U := U * U
    U := U mod A
    E := E >> 1; if E goto .bit else done
