% A machine without a display, for comparison. Programs find a non-local frame by walking the static chain, and calls
% and returns no longer keep the registers below D[LL] true. Levels 0 and 1 never move, and are reached as before.

private operator VALC couple cell (-> value)
    "Pushes the value of a cell, walking the static chain to its frame."
    T := syllable; if T.level != LL call walk_chain
    if AROF call empty_a
    A := M[couple T]; AROF := 1; if A.tag = operand done
    U := A; V := D[T.level]; AROF := 0; if U.tag = reference call chase
    if U.kind = procedure goto enter_for_value
    if U.tag = descriptor call element_value
    goto finish_value

% A plain reference would be read later, through a register that may by then be wrong. So it is tied to its frame now.
private operator NAMC couple cell (-> word reference)
    "Pushes a reference to a cell, walking the static chain to its frame."
    T := syllable; if AROF call empty_a
    A.tag := reference; A.couple := T; AROF := 1; if T.level = LL done
    call walk_chain
    A.environment := D[T.level].environment; A.level := 0; A.stuffed := 1; done

% Leave in the register of T's level the frame that the chain leads to. It serves only as a scratch register.
walk_chain:
    K := LL; V := D[LL]; if T.level < 2 return
.link:
    W := M[V.address]; K := K - 1
    V.environment := W.environment; V.address := BOSR + W.displacement; if V.stack != SNR call locate
    D[T.level] := V.frame; if K > T.level goto .link else return

private operator ENTR (->)
    "Enters the procedure named just above the newest mark."
    if FULL != neither call empty_ab
    U := M[F + 1]; if U.tag = reference call chase else goto invalid_operand
    W := M[F]; if U.kind != procedure goto invalid_operand
    T := P or control_word; P := U.place
    M[F + 1] := T; W.environment := V.environment; W.ll := LL; W.entered := 1
    M[F] := W; D[LL].displacement := F - BOSR; D[LL].stack := SNR; D[LL].address := F; goto load_segment

private operator EXIT (->)
    "Leaves a procedure or block."
drop_frame:
    W := M[D[LL].address]; V := D[LL].address; E := 1; if not W.df goto bottom_of_stack
    T := M[V + 1]; if T.residence != plain_rcw goto leave
    F := V - W.df; P := T.place; B := U
    S := V - 1; V := F; FULL := C; if PDR < first_program_segment goto resume_frame     % the MCP does use the display
.mark:
    W := M[V]; if W.kind = entered_mscw goto .found
    V := V - W.df; goto .mark
.found:
    D[LL].displacement := V - BOSR; D[LL].stack := SNR; D[LL].address := V; goto load_segment

private operator RETN (word result -> word result)
    "Leaves a procedure, and keeps the top item as its result. Doubles are not provided for."
    if FULL != only_b call top_in_b
    U := B; C := only_b; if B.tag = operand goto drop_frame
    W := M[D[LL].address]; if not W.wants_value goto drop_frame
    if U.tag = reference call chase
    if U.tag = descriptor call element_value
    if U.kind != procedure goto drop_frame
    P := START; BROF := 0; goto enter_for_value
