% Leaving procedures, and stacks.

private operator EXIT (->)
    "Leaves a procedure or block: drops its frame, and makes the display show the caller's environment."

% Drop the running frame. In: C = which of B and A are to hold a result; U = what goes in B.
leave:
    W := M[D[LL].address]; V := D[LL].address; E := LL; if not W.df goto bottom_of_stack

% The same, from the frame at address V, whose MSCW is in W. E = the level being left.
leave_frame:
    T := M[V + 1]; if T.residence != plain_rcw goto .not_yet
    F := V - W.df; P := T.place; B := U
    S := V - 1; V := F; FULL := C; goto resume_frame
.not_yet:                                               % the MCP takes back what the frame owns, and clears the bit
    if T.tag = control goto block_exit else goto sequence_error

private operator RETN (word result -> word result)
    "Leaves a procedure like EXIT, but keeps the top item as its result; a double is rounded unless one was asked for."
    if FULL != only_b call top_in_b
    U := B; C := only_b; if B.tag = operand goto leave
    W := M[D[LL].address]; if B.tag = double goto .double
    E := W.wants_double; if not W.wants_value goto leave

    % A thunk has found a variable, and VALC wanted its value. Follow the reference before leaving, since this operator
    % can still be run again if the row is absent, and the VALC cannot.
    if U.kind = object goto leave
    if U.tag = reference call chase else call element_value
    if U.tag = operand goto leave
    if U.kind = object goto leave
    if U.kind = procedure goto .thunk
    if U.tag = double call stored_double else call element_value
.one_word_or_two:
    if U.tag != double goto leave
    C := both; goto leave
.thunk:
    P := START; BROF := 0; goto enter_for_value
.double:
    T := M[S]; E := W.wants_double; if T.tag != double goto leave
    U := T; T := B; call as_wanted
    goto .one_word_or_two

private operator UNWD (word label ->)
    "Goes to a label in an older frame of this stack, dropping all frames above it. Control state only."
    if not N goto privileged_operator
    if FULL != only_b call top_in_b
    U := B; if U.tag = reference call chase else goto invalid_operand
    if U.tag != program goto invalid_operand
    if not U.label goto invalid_operand
    if V.stack != SNR goto sequence_error
    S := V.address + U.last_cell; F := V.address; E := LL; BROF := 0
    P := U.place; V := F; goto resume_frame

% MVST does not change where P points. So the next operator is the one after it, but that now runs in the top frame of
% the new stack. That frame is a call of this same procedure, in which the other task ran MVST when it last gave up the
% processor. When the procedure exits, it returns to the other task.
private operator MVST (integer stack ->)
    "Moves the processor to another stack. Control state only."
    if not N goto privileged_operator
    if FULL != only_b call top_in_b
    C := B; if C.above_mantissa call make_integer
    V.stack := C; if V.stack = C call stack_descriptor else goto invalid_index

    T.displacement := S - BOSR; T.standing := P.standing; T.tag := control
    T.df := S - F
    M[BOSR] := T                                        % the TOSCW: all that it takes to come back
    T := M[Z.address]; if T.tag != control goto sequence_error

    M[Z.address] := 0; SNR := C; BOSR := Z.address; LOSR := Z.address + Z.length; BROF := 0
    S := BOSR + T.displacement; E := LL; P.standing := T.standing
    F := S - T.df
    V := F; goto resume_frame
