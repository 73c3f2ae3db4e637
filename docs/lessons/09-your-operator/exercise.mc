operator GCD (integer b, integer a -> integer divisor)
    "Leaves the greatest common divisor of two non-negative integers."
    if FULL != both call fill_ab
    % Your microwords go here. For now it just leaves its first operand.
    AROF := 0; done
