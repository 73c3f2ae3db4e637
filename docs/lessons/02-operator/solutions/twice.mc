operator TWICE (x -> doubled)
    "Doubles the top operand."
    if FULL != only_b call top_in_b
    A := B; AROF := 1; goto ADD
