operator POWMOD (integer base, integer exponent, integer modulus -> integer power)
    "Raises a base to a power, modulo a number below 1,000,000. No operand may be negative."
    if FULL != both call fill_ab
    S := S - 1; B := 187; AROF := 0; done
