% Procedures as values.
%
% A closure is a stuffed reference to a PCW, under tag 6. So no chain of references runs on through it, nothing takes
% it for a number, and the collector can find it. The compiler makes one only of a frame that outlives its block.

private operator MKCL (word stuffed -> word closure)
    "Makes a closure of the stuffed reference on top, or of zero the closure that names no procedure."
    if not AROF call fill_a
    A.tag := software; done

private operator GETC (word reference -> word closure)
    "Replaces the reference on top by the closure at the end of its chain."
    if not AROF call fill_a
    U := A; call find_closure
    A := U; done

private operator PUTC (word closure, word reference ->)
    "Stores a closure over the one at the end of a chain of references, and discards both."
    if FULL != both call fill_ab
    U := A; call find_closure
    M[W] := B; AROF := 0; BROF := 0; done

private operator OPCL (word closure -> word stuffed)
    "Opens the closure on top, so that it can be entered or passed as a procedure."
    if not AROF call fill_a
    if A.tag != software goto invalid_operand
    if not A.stuffed goto invalid_operand
    A.tag := reference; done

% In: U = a reference. Out: U = the closure that it leads to, and W = its address.
find_closure:
    if U.tag = reference call chase else goto invalid_operand
    if U.tag = software return else goto invalid_operand
