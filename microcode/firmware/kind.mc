% The kinds of actual parameters.
%
% ALGOL lets a program call a formal procedure without saying what parameters that takes. So the compiler cannot always
% check that an actual parameter suits its use. Tags cannot do it either, as a Boolean and a number are both operands.
%
% In such a call, the word that is passed records its kind: whether it gives a number, a Boolean or nothing. A reference
% has a field for that, and an array's heading uses its size. Zero means that the kind is not known.

private operator GKND couple formal (-> integer kind)
    "Pushes the kind that is recorded in the actual parameter in a cell."
    T := syllable; if AROF call empty_a
    U := M[couple T]; call recorded_kind
    A := K; AROF := 1; done

private operator CKND couple formal (integer kind ->)
    "Faults if the actual parameter in a cell is recorded to be of another kind."
    T := syllable; if not AROF call fill_a
    U := M[couple T]; call recorded_kind
    if K = A goto .agrees
    if not K goto .agrees
    if A goto invalid_operand
.agrees:
    AROF := 0; done

% A program may pass the wrong kind of thing for a formal that is never used. So the fault waits for a use.
private operator SKND (word actual, integer kind -> word actual)
    "Records the kind of an actual parameter, or makes it unusable if it is recorded to be of another."
    if FULL != both call fill_ab
    U := B; AROF := 0; if A call recorded_kind else done
    if K goto .known
    if U.tag = reference goto .reference
    if U.tag != descriptor done
    if U.indexed done
    if U.size done
    B.size := A; done
.reference:
    B.actual_kind := A; done
.known:
    if K = A done
    B := 1                                              % the MSCW of level 0, which nothing will read, write or enter
    B.tag := reference
    B.stuffed := 1; done

% In: U = an actual parameter. Out: K = its kind.
recorded_kind:
    K := U.actual_kind; if U.tag = reference return
    K := 0; if U.tag != descriptor return
    if U.family = textual return
    if U.indexed return
    K := U.size; return
