% Operators that push something written in the code.

private operator ZERO (-> integer zero)
    "Pushes 0."
    if AROF call empty_a
    A := 0; AROF := 1; done

private operator ONE (-> integer one)
    "Pushes 1."
    if AROF call empty_a
    A := 1; AROF := 1; done

private operator LT8 number n (-> integer n)
    "Pushes the next syllable, which must be from 0 to 255."
    T := syllable; if AROF call empty_a
    A := T; AROF := 1; if T < 256 done
    AROF := 0; goto invalid_operand

private operator LT16 number n (-> integer n)
    "Pushes the next syllable."
    T := syllable; if AROF call empty_a
    A := T; AROF := 1; done

private operator LT48 literal x (-> x)
    "Pushes the next three syllables as one operand."
    call inline_word
    A := T; AROF := 1; done

private operator MPCW entry place (-> word pcw)
    "Pushes a program control word for a procedure or label of this program."
    call inline_word
    T.segment := T.segment + PDR; T.tag := program      % the code counts segments from its own
    T.control := T.control and N                        % only control state can hand on control state
    A := T; AROF := 1; done

% The descriptor is an absent copy whose mom is the pool's segment descriptor. So a string costs nothing until its
% characters are wanted, and the MCP can drop the pool like any other segment.
private operator MSTR text string (-> word descriptor)
    "Pushes a read-only descriptor of a string of this program."
    T := syllable; if AROF call empty_a
    T.segment := T + PDR; A.tag := descriptor; A.size := characters
    A.index := syllable; A.copy := 1; A.indexed := 1
    A.address := SEGMENTS + T.segment; A.read_only := 1; AROF := 1; done

% Out: T = the next three syllables, and A is empty.
inline_word:
    T.[47:16] := syllable
    T.[31:16] := syllable
    T.[15:16] := syllable; if AROF goto empty_a else return
