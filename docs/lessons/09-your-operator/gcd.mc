operator GCD (integer b, integer a -> integer divisor)
    "Leaves the greatest common divisor of two integers that are not negative."
    if FULL != both call fill_ab
    % Your microwords go here. For now it leaves its first operand.
    AROF := 0; done
