% Operators that treat a word as 48 separate bits, whatever its tag.

operator LAND (b, a -> r)
    "Leaves the bits that are set in both of the top two items."
    if FULL != both call fill_ab
    B.value := B and A; AROF := 0; done

operator LOR (b, a -> r)
    "Leaves the bits that are set in either of the top two items."
    if FULL != both call fill_ab
    B.value := B or A; AROF := 0; done

operator LEQV (b, a -> r)
    "Leaves the bits in which the top two items agree."
    if FULL != both call fill_ab
    T := B xor A
    B.value := T xor -1; AROF := 0; done

operator LNOT (x -> r)
    "Inverts every bit of the top item."
    if FULL != only_b call top_in_b
    B.value := B xor -1; done

operator CBON (x -> integer count)
    "Counts the ones in the top item."
    if not AROF call fill_a
    A := ones A.value; done

operator LOG2 (x -> integer n)
    "Leaves the number of the top item's highest one, plus one, or 0 if it has none."
    if not AROF call fill_a
    A := bits A.value; done
