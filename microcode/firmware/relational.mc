% Comparisons. One number has many spellings, so operands are compared by value.

operator LESS (b, a -> boolean holds)
    "Leaves true if the second operand is less than the top one."
    if FULL != both call fill_ab
    T := A or B; if T.above_mantissa call compare_any
    T := B; B := 1; AROF := 0; if T < A done
    B := 0; done

operator LSEQ (b, a -> boolean holds)
    "Leaves true if the second operand is at most the top one."
    if FULL != both call fill_ab
    T := A or B; if T.above_mantissa call compare_any
    T := B; B := 1; AROF := 0; if T <= A done
    B := 0; done

operator EQUL (b, a -> boolean holds)
    "Leaves true if the second operand is equal to the top one."
    if FULL != both call fill_ab
    T := A or B; if T.above_mantissa call compare_any
    T := B; B := 1; AROF := 0; if T = A done
    B := 0; done

operator NEQL (b, a -> boolean holds)
    "Leaves true if the second operand is different from the top one."
    if FULL != both call fill_ab
    T := A or B; if T.above_mantissa call compare_any
    T := B; B := 1; AROF := 0; if T != A done
    B := 0; done

operator GREQ (b, a -> boolean holds)
    "Leaves true if the second operand is at least the top one."
    if FULL != both call fill_ab
    T := A or B; if T.above_mantissa call compare_any
    T := B; B := 1; AROF := 0; if T >= A done
    B := 0; done

operator GRTR (b, a -> boolean holds)
    "Leaves true if the second operand is greater than the top one."
    if FULL != both call fill_ab
    T := A or B; if T.above_mantissa call compare_any
    T := B; B := 1; AROF := 0; if T > A done
    B := 0; done

operator SAME (word b, word a -> boolean same)
    "Leaves true if the top two items agree in every bit and in their tags."
    if FULL != both call fill_ab
    T := B; B := 1; AROF := 0; if T = A done
    B := 0; done

% The comparator knows only two's complement. So replace B by the difference of the operands, in that form, and A by
% zero. These compare as the operands do. In: T = A or B.
compare_any:
    C := 1; if T.tag = operand call signed_sum else goto compare_doubles
    B := T; A := 0; return
