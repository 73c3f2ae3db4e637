operator GAP (b, a -> integer distance)
    "Leaves the distance between two integers that are not negative."
    if FULL != both call fill_ab
    % Your microwords go here. For now it leaves its first operand.
    AROF := 0; done
