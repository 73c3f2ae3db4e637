operator POWMOD (integer base, integer exponent, integer modulus -> integer power)
    "Raises a base to a power, modulo a number below 1,000,000. No operand may be negative."
    if FULL != both call fill_ab
    % A has the modulus and B the exponent. The next line pops the base into U.
    U := M[S]; S := S - 1
    % Your microwords go here. For now it leaves the exponent.
    AROF := 0; done
