% An operator with a loop in it.

operator COLLATZ (integer n -> integer steps)
    "Counts the steps that take a positive integer to 1, halving it if even and otherwise tripling it and adding 1."
    if FULL != only_b call top_in_b
    T := B; if B.above_mantissa goto invalid_operand
.step:
    B := K; if T <= 1 done
    K := K + 1; if T.[0:1] goto .odd
    T := T.[63:63]; goto .step
.odd:
    T := T * 3
    T := T + 1; goto .step
