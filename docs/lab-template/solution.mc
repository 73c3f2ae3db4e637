operator DIST (integer b, integer a -> integer distance)
    "Leaves how far apart two non-negative integers are."
    if FULL != both call fill_ab                % put the top two items in A and B
    AROF := 0; if B >= A goto .in_order
    B := A - B; done
.in_order:
    B := B - A; done
