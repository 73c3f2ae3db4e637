operator MIRROR (integer n -> integer mirrored)
    "Reverses the decimal digits of an integer that is not negative."
    if FULL != only_b call top_in_b
    % Your microwords go here. For now it leaves its operand as it is.
    done
