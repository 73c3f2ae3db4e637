% A likely mistake: it is right only when the larger comes first.
operator DIST (integer b, integer a -> integer distance)
    "Leaves how far apart two non-negative integers are."
    if FULL != both call fill_ab                % put the top two items in A and B
    AROF := 0; B := B - A; done
