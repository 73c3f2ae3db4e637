% This works only for small positive integers, and only if its operand happens to be in A.
operator TWICE (x -> doubled)
    "Doubles the top operand."
    A := A + A; done
