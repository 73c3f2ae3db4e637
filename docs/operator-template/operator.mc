% An operator of your own. Try it with:
%
%     b6700 run try.alg --microcode operator.mc
%
% The heading gives its name and what it takes and leaves, from which the compiler learns how to call it. The sentence
% under it is what the debugger says while it runs. Each line after that is one microword.

operator LARGER (integer b, integer a -> integer larger)
    "Leaves the larger of two non-negative integers."
    if FULL != both call fill_ab                        % put the top two items in A and B
    T := A or B; if T.above_mantissa goto invalid_operand   % check first: a fault must find the operands untouched
    AROF := 0; if B >= A done                           % A is now empty, so B is the top of the stack
    B := A; done
