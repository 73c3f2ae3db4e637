% Leaving procedures, and stacks.

private operator EXIT (->)
    "Leaves a procedure or block: drops its frame, and makes the display show the caller's environment."

% Drop the running frame. In: C = 1 to keep U as a result.
leave:
    W := M[D[LL].address]; V := D[LL].address; E := LL; if not W.df goto bottom_of_stack
    T := M[V + 1]; if T.residence != plain_rcw goto .not_yet
    F := V - W.df; P := T.place; B := U; AROF := 0
    S := V - 1; V := F; BROF := C; goto resume_frame
.not_yet:                                               % the MCP takes back what the frame owns, and clears the bit
    if T.tag = control goto block_exit else goto sequence_error

private operator RETN (word result -> word result)
    "Leaves a procedure like EXIT, but keeps the top item as its result."
    if FULL != only_b call top_in_b
    U := B; C := 1; if B.tag = operand goto leave
    W := M[D[LL].address]; if not W.wants_value goto leave

    % A thunk has found a variable, and VALC wanted its value. Follow the reference before leaving, since this operator
    % can still be run again if the row is absent, and the VALC cannot.
    if U.tag = reference call chase else goto .element
    if U.kind = procedure goto .thunk
.element:
    if U.tag != operand call element_value
    goto leave
.thunk:
    P := START; BROF := 0; goto enter_for_value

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

% The code registers are left alone, so the next operator is the one after MVST, in the frame that last ran MVST on the
% new stack. It is the EXIT from there that resumes the other task.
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
