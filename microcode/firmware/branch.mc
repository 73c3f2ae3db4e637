% Branches within a procedure. Only bit 0 of a condition counts.

private operator BRUN target label (->)
    "Branches."
    P.position := syllable; done

private operator BRTR target label (boolean condition ->)
    "Takes the top item, and branches if it is true."
    T := syllable; if FULL != only_b call top_in_b
    BROF := 0; if not B.truth done
    P.position := T; done

private operator BRFL target label (boolean condition ->)
    "Takes the top item, and branches if it is false."
    T := syllable; if FULL != only_b call top_in_b
    BROF := 0; if B.truth done
    P.position := T; done

private operator CASE number cases (integer index ->)
    "Takes an index from 0, and skips that many of the BRUN instructions that follow."
    U := syllable; if FULL != only_b call top_in_b
    C := B; if C.above_mantissa call make_integer
    T := PIR * 3; if C >= U goto invalid_index
    T := T + PSR; BROF := 0
    C := C + C                                          % a BRUN is two syllables
    C := T + C

% Branch to syllable number C of this segment, and end the operator.
go_to_syllable:
    PIR := C / 3
    PSR := C mod 3; done

private operator DBUN (word place ->)
    "Branches to the PCW or the syllable number on top of the stack."
    if FULL != only_b call top_in_b
    U := B; goto dynamic_branch

private operator DBTR (boolean condition, word place ->)
    "Branches like DBUN if the second item is true."
    if FULL != both call fill_ab
    U := A; if B.truth goto dynamic_branch
    AROF := 0; BROF := 0; done

private operator DBFL (boolean condition, word place ->)
    "Branches like DBUN if the second item is false."
    if FULL != both call fill_ab
    U := A; if not B.truth goto dynamic_branch
    AROF := 0; BROF := 0; done

% Branch to U, and discard A and B. A PCW may lead to another segment, but not to another level.
dynamic_branch:
    C := U; if U.tag = operand goto .syllable
    if U.tag = reference call chase
    if U.tag != program goto wrong_word
    if U.ll != LL goto sequence_error
    P.position := U.position; PDR := U.segment; AROF := 0; BROF := 0; goto load_segment
.syllable:
    if C.above_mantissa call make_integer
    T := PBR.length * 3; if C >= T goto invalid_index
    AROF := 0; BROF := 0; goto go_to_syllable

private operator STBR target exhausted (word reference -> boolean stepped)
    "Steps a step index word and branches once it passes its final value; an operand in its place leaves false."
    E := syllable; if FULL != only_b call top_in_b
    U := B; call address_of
    T := M[W]; if T.tag = step_index goto .step
    U := T; if T.tag != operand goto wrong_word
    B := 0; done
.step:
    K := T.current + T.increment; if U.tag = descriptor call require_writable
    T.current := K
    M[W] := T; B := 1; if K <= T.final done
    P.position := E; BROF := 0; done
