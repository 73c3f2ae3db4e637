% Procedures that are values on the heap, and calls that use no stack.
%
% The record of such a procedure begins with a static link and a PCW. The link of a *linked* closure is a reference to
% the frame that declared it, which is on the heap. A *flat* closure has an MSCW there, and then copies of the variables
% that it uses. So it is itself the frame around its code.

% In the PCW of a closure: how many arguments it requires, and whether it takes more. `arity` is the two together.
field arity = [44:9]
field takes_more = [44:1]
field required = [43:8]
% Above those, a bit that is set for a library's procedure. Its faults are reported at its caller's line, so that
% caller's frame has to stay.
field keeps_caller = [45:1]
% All of those, as CLOS and FLAT are given them.
field heading = [45:10]
% A mark that is pushed after the arguments must be able to lead back over them, and DF has only 14 bits.
constant most_arguments = 12000

private operator CLOS couple frame, number heading (word pcw -> word procedure)
    "Makes a linked closure of a PCW and the frame that a display register points at."
    K := 3; E.record_kind := row_record; if FULL != only_b call top_in_b
    call allocate
    T := syllable; U.kind := sirw
    U.environment := D[T.level].environment; goto finish_closure

private operator FLAT number count, number heading (word pcw -> word procedure)
    "Makes a flat closure of a PCW and so many values under it, which it also takes."
    K := syllable; if FULL != only_b call top_in_b
    K := K + 3; E.record_kind := row_record; call allocate
    U.kind := entered_mscw; U.environment := D2.environment
    K := K - 2; U.ll := 3; if K < 2 goto finish_closure
.variable:
    T := M[S]; S := S - 1
    M[W + K] := T; K := K - 1; if K >= 2 goto .variable

% Fill in a closure's first two words, and end the operator with it. In: W = the record, U = its link, B = the PCW.
finish_closure:
    B.heading := syllable
    M[W] := U; T := B; B := false_atom
    M[W + 1] := T; B.record := W; B.datum_type := procedure_type; done

private operator CALL (->)
    "Enters the closure just above the newest mark, if it has been given the right number of arguments."
    if FULL != neither call empty_ab
    T := M[F + 1]; call open_closure
    W := M[F]; goto enter

% The running frame has done its work, so the new one can have its place, its dynamic link and its way back. Nothing
% may lead to the old frame: the callee's static link must be to the heap, or to an older frame. A closure that keeps
% its caller is entered as by CALL, so a RETN must follow.
private operator TAIL (->)
    "Enters the procedure or closure just above the newest mark in place of the running one."
    if FULL != neither call empty_ab
    U := M[F + 1]; if U.kind = irw call chase else goto .closure
    if U.kind = procedure goto .move else goto invalid_operand
.closure:
    T := U; call open_closure
    W := M[F]; if U.keeps_caller goto enter
.move:                                                  % copy the arguments from K down to just above the RCW at Z
    Z := D[LL].address + 1; K := F; E := LL
    T := M[Z]; F := Z - 1; if T.residence != plain_rcw goto sequence_error
    K := K + 2; T.activation := 0
    M[Z] := T; if K > S goto .enter
.argument:
    T := M[K]; Z := Z + 1
    M[Z] := T; K := K + 1; if K <= S goto .argument
.enter:
    W := M[F]; S := Z; P := U.place
    W.environment := V.environment; W.ll := LL
    M[F] := W; D[LL].displacement := F - BOSR; D[LL].stack := SNR; D[LL].address := F; goto update_display

% In: T = the value just above the newest mark. Out: U = its PCW, V = its static link. Destroys C and K.
open_closure:
    K := procedure_type; U := T; if T.kind != object goto misuse
    C := S - F; if T.datum_type != K goto misuse
    U := M[T.record + 1]; C := C - 1; if C != U.arity goto .count_differs
.link:
    V := M[T.record]; if V.tag = reference return
    V.environment := T.record; return
.count_differs:
    if not U.takes_more goto .refuse
    if C >= U.required goto .link
.refuse:
    K := wrong_argument_count; U := C; goto misuse

% The empty list has been pushed after the arguments. One pair is made each time, since the heap may be full.
private operator REST number parameters (word list ->)
    "Puts arguments on the list on top, from the last, until the running frame has only so many parameters."
    T := syllable; if FULL != neither call empty_ab
    K := S - D[LL].address
    T := T + 1; if K <= T done
    K := 3; E.record_kind := row_record; call allocate
    P := START; call fill_ab
    goto fill_pair

private operator SPRD (word list ->)
    "Replaces a list by its elements, as the last arguments of a call."
    if FULL != only_b call top_in_b
    T := false_atom; U := B
    T.atom_code := empty_list_code; if T = B goto .end
    K := cannot_spread; if B.kind != object goto misuse
    C := S - F; if B.datum_type != pair_type goto misuse
    B := M[U.record]; if C > most_arguments goto misuse
    A := M[U.record + 1]; AROF := 1; goto run_again
.end:
    BROF := 0; done
