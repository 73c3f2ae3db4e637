% Operators that rearrange the top of the stack.

private operator DUPL (word x -> word x, word x)
    "Copies the top item."
    if FULL != only_b call top_in_b
    A := B; AROF := 1; done

private operator DLET (word x ->)
    "Discards the top item."
    if AROF goto .in_a
    if BROF goto .in_b
    S := S - 1; done
.in_a:
    AROF := 0; done
.in_b:
    BROF := 0; done

private operator EXCH (word x, word y -> word y, word x)
    "Exchanges the top two items."
    if FULL != both call fill_ab
    A := B; B := A; done

private operator RSUP (word x, word y, word z -> word y, word z, word x)
    "Brings the third item to the top."
    if FULL != both call fill_ab
    T := M[S]
    M[S] := B; B := A; A := T; done

private operator RSDN (word x, word y, word z -> word z, word x, word y)
    "Puts the top item under the next two."
    if FULL != both call fill_ab
    T := M[S]
    M[S] := A; B := T; A := B; done

private operator PUSH (->)
    "Moves A and B into memory, where address couples can reach them."
    if FULL != neither call empty_ab else done
    done

operator NOOP (->)
    "Does nothing."
    done
