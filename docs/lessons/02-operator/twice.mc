operator TWICE (x -> doubled)
    "Doubles the top operand."
    A := A + A; done
