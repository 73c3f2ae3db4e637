% Operators that rearrange the top of the stack. A double is one item.

% The middle bit of a tag, which is set in a double's. Of the tags that are common on the stack, it is clear in an
% operand, a reference and a descriptor. So one test of several words, or-ed together, can rule out any double.
field maybe_double = [49:1]

private operator DUPL (word x -> word x, word x)
    "Copies the top item."
    if FULL != only_b call top_in_b
    A := B; AROF := 1; if B.tag != double done
    T := M[S]; if T.tag != double done
    M[S + 1] := B; S := S + 1; B := T; done

private operator DLET (word x ->)
    "Discards the top item."
    if AROF goto .in_a
    if not BROF call pop_b
    BROF := 0; if B.tag != double done else goto .other_half
.in_a:
    AROF := 0; if A.tag != double done
    if BROF call empty_ab
.other_half:
    T := M[S]; if T.tag != double done
    S := S - 1; done

private operator EXCH (word x, word y -> word y, word x)
    "Exchanges the top two items."
    if FULL != both call fill_ab
    T := A or B; A := B; B := A; if not T.maybe_double done
    A := B; B := A; call pass_top_item
    C := S - W; goto bury

private operator RSUP (word x, word y, word z -> word y, word z, word x)
    "Brings the third item to the top."
    if FULL != both call fill_ab
    T := M[S]; U := A or B
    U := U or T; if U.maybe_double goto .by_words
    M[S] := B; B := A; A := T; done
.by_words:
    call pass_top_item
    call pass_item
    C := S - W; goto bury

private operator RSDN (word x, word y, word z -> word z, word x, word y)
    "Puts the top item under the next two."
    if FULL != both call fill_ab
    T := M[S]; U := A or B
    U := U or T; if U.maybe_double goto .by_words
    M[S] := A; B := T; A := B; done
.by_words:
    call pass_top_item
    C := S - W; call pass_item

% Move the top C words beneath the item that ends at address W, a word at a time, and end the operator.
bury:
    call pass_item
.word:
    T := M[S]; Z := S
.lift:                                                  % move each word above W up one place, and put T under them
    U := M[Z - 1]
    M[Z] := U; Z := Z - 1
    V := Z - W; if V > 1 goto .lift
    M[Z] := T; C := C - 1; if C goto .word else done

% Put the stack in memory. Out: W = the address of the last word under the top item.
pass_top_item:
    call empty_ab
    W := S

% Move W down past the item that ends there.
pass_item:
    T := M[W]; W := W - 1; if T.tag != double return
    T := M[W]; if T.tag != double return
    W := W - 1; return

private operator PUSH (->)
    "Moves A and B into memory, where address couples can reach them."
    if FULL != neither call empty_ab else done
    done

operator NOOP (->)
    "Does nothing."
    done
