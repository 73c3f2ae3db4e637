% Entering procedures. A call is MKST, a reference to the procedure, the parameters, and ENTR.
%
% A frame begins with two control words. The MSCW has its two links: DF leads to the mark before it (the dynamic
% chain), and the environment pointer to the frame that declared the procedure (the static chain). The RCW says where
% to go back to.

private operator MKST (-> word mscw)
    "Marks the stack: starts the frame of a call whose parameters are about to be pushed."
    W := control_word; if FULL != neither call empty_ab
mark_stack:
    T := S - F; S := S + 1; if T >= longest_link goto link_too_long
    W.df := S - F; F := S
    M[F] := W; done

private operator MKSD (-> word mscw)
    "Marks the stack like MKST, for a call whose result may be a double."
    W := control_word; if FULL != neither call empty_ab
    W.wants_double := 1; goto mark_stack

private operator IMKS (word x, word y -> word mscw, word x, word y)
    "Marks the stack beneath the top two words."
    W := control_word; if FULL != both call fill_ab
    goto mark_stack

private operator ENTR (->)
    "Enters the procedure named just above the newest mark, and makes the display show its environment."
    if FULL != neither call empty_ab
    U := M[F + 1]; if U.tag = reference call chase else goto invalid_operand
    W := M[F]; Z := W; if U.kind != procedure goto no_procedure

% In: U = the PCW, V = the frame that holds it, W = the MSCW so far. F is the new frame, and S covers its RCW.
enter:
    T := P or control_word; E := LL; P := U.place; if T.control call inherit_control
    M[F + 1] := T; W.environment := V.environment; W.ll := LL; W.entered := 1
    M[F] := W; D[LL].displacement := F - BOSR; D[LL].stack := SNR; D[LL].address := F; goto update_display

no_procedure:
    W := Z; goto wrong_word

% Control state lasts while calls stay inside the MCP. It never reaches a program's code, not even a thunk.
inherit_control:
    if PDR >= first_program_segment return
    N := 1; return

private operator ARGS number count (->)
    "Faults unless the procedure just entered was given this many parameters."
    T := syllable; if FULL != neither call empty_ab
    K := S - D[LL].address
    T := T + 1; if K = T done else goto wrong_parameter_count

% Accidental entry: an operator wanted data and met a PCW, so it calls the procedure as if the code had said to.
% This is all that call by name needs. In: U = the PCW, V = the frame that holds it.

% The operator has dropped its reference, and runs again on the one that the thunk returns.
enter_for_reference:
    P := START; W := control_word; if FULL != neither call empty_ab
    T := S - F; S := S + 1; if T < longest_link goto accidental_entry else goto link_too_long

% The operator is finished once the thunk's value is on the stack. In: E = 1 if that may be a double.
enter_for_value:
    W := control_word; if FULL != neither call empty_ab
    T := S - F; S := S + 1; W.wants_value := 1; W.wants_double := E; if T >= longest_link goto link_too_long
accidental_entry:
    W.df := S - F; F := S; S := S + 1; goto enter

% A syllable named a procedure where microcode was expected: an operator written in boss code. Its operands become its
% parameters, those from the stack first. In: T = the syllable, U = the word that it names.
instruction_procedure:
    V := D[T.level]; if U.tag = reference call chase
    if U.kind != procedure goto unknown_operator
    K := U.stack_operands; W := control_word; T := S - F; if FULL != neither call empty_ab
    Z := S; S := S + 2; if T >= longest_link goto link_too_long
.lift:                                                  % make room for the control words beneath them
    K := K - 1; if K < 0 goto .mark
    T := M[Z]
    M[Z + 2] := T; Z := Z - 1; goto .lift
.mark:
    Z := Z + 1; K := U.inline_operands
    W.df := Z - F; F := Z
.inline:
    K := K - 1; if K < 0 goto enter
    T := syllable
    M[S + 1] := T; S := S + 1; goto .inline
