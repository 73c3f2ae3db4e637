% Making references, and reading through them.

private operator VALC couple cell (-> value)
    "Pushes the value of a cell, following references and running thunks until it has an operand."
    T := syllable; if AROF call empty_a
    A := M[couple T]; AROF := 1; if A.tag = operand done
    U := A; V := D[T.level]; AROF := 0; if U.tag = reference call chase
    if U.kind = procedure goto enter_for_value          % its RETN leaves the value where we would have
    A := U; AROF := 1; if U.tag = operand done
    if U.kind = object done
    AROF := 0; if U.tag != double call element_value else goto .double
    A := U; AROF := 1; done

% The compiler expects a double only in the cell that it named. One that was reached through a reference is rounded.
.double:
    E := T.tag xor reference; if T.tag = reference goto finish_value
    W := V.address + T.offset; goto finish_value

private operator VALD couple cell (-> value)
    "Pushes a value like VALC, which rounds a double that it reaches through a reference, but keeps a double whole."
    T := syllable; if AROF call empty_a
    U.tag := reference; U.couple := T; E := 1; call chase
    if U.kind = procedure goto enter_for_value
    if U.tag = descriptor call element_value

% Push the operand that begins with U, from address W. In: A is empty; E = 1 to keep a double whole.
finish_value:
    if U.tag != operand call stored_double
    T := A; A := U; AROF := 1; if U.tag = operand done else call empty_a
    A := T; AROF := 1; done

private operator NAMC couple cell (-> word reference)
    "Pushes a reference to a cell, without reading it."
    T := syllable; if AROF call empty_a
    A.tag := reference; A.couple := T; AROF := 1; done

private operator STFF (word reference -> word stuffed)
    "Ties the reference on top to the frame that it names now, so that it can be passed as a parameter."
    if not AROF call fill_a
    if A.kind != irw done
    A.environment := D[A.level].environment; A.level := 0; A.stuffed := 1; done

private operator EVAL (word reference -> word last)
    "Follows the reference on top, running thunks, and leaves the last reference of the chain."
    if FULL != only_b call top_in_b
    U := B; if U.tag = reference call chase else done
    if U.kind = procedure goto .thunk
    if U.tag = descriptor goto .descriptor
    B := T; done
.descriptor:
    call copy_descriptor
    B := U; done
.thunk:
    BROF := 0; goto enter_for_reference

private operator LOAD (word reference -> word contents)
    "Replaces the reference on top by the word or the double that it names; a descriptor arrives as a copy."
    if not AROF call fill_a
    U := A; call address_of
    U := M[W]; if U.tag = descriptor call copy_descriptor
    if U.maybe_double goto .unusual
.word:
    A := U; done
.unusual:
    if U.protected goto wrong_word                      % tags 3 and 7: control words are not data
    if U.tag != double goto .word
    AROF := 0; E := 1; goto finish_value

private operator LODT (word reference -> word contents)
    "Replaces the reference on top, or in control state an address, by the word there, whatever its tag."
    if not AROF call fill_a
    U := A; if A.tag != operand call address_of else goto .address
    A := M[W]; done
.address:
    C := A; if N call make_integer else goto privileged_operator
    A := M[C]; done

% In: U = an indexed descriptor. Out: U = the operand or object that it names, or a double as `as_wanted` leaves it.
% The element may hold another indexed descriptor, which is then followed in its turn.
element_value:
    call element_address
    U := M[W]; if U.tag = operand return
    if U.kind = object return
    if U.tag = descriptor goto element_value else goto stored_double
