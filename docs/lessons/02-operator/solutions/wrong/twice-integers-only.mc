operator TWICE (x -> doubled)
    "Doubles the top operand."
    if FULL != only_b call top_in_b
    B := B + B; done
