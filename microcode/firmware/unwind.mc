% Leaving frames for an exception. os/mcp/library/exceptions.alg finds the handler.

% A handler can be linked into the dynamic chain as a mark that is never entered, with its PCW above it.
private operator DMRK (->)
    "Drops the newest mark and all that lies above it."
    W := M[F]; if W.kind != waiting_mscw goto sequence_error
    S := F - 1; AROF := 0; BROF := 0
    F := F - W.df; done

private operator CUTS (word place, integer mark, integer top ->)
    "Cuts the stack back to an address, with the newest mark at another, and goes to a place there. Control state only."
    call privileged_pair
    U := M[S]; if U.tag != program goto invalid_operand
    S := C; F := B; E := LL; AROF := 0; BROF := 0
    P := U.place; V := F; goto resume_frame
