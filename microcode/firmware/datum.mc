% Values whose type only the running program can tell, as Scheme's are: variables, atoms, pairs, vectors and strings.
%
% A number is an operand. Any other value is an object reference with its type in the low bits, so the type can be
% tested without reading memory, and the collector needs to know nothing about it. An atom has a code and no record.
% microcode/src/datum.rs lists the types.

% An object reference with nothing filled in, which is also the atom that stands for false.
constant false_atom = 0x6800000000000
% What a variable holds until its definition has been evaluated. It is no value.
constant no_value = 0x6000000000000
% A longer record could not be filled before the loop alarm.
constant longest_vector = 262144

private operator LDCL couple cell (-> word value)
    "Pushes the value in a cell, which must have been given one."
    T := syllable; if AROF call empty_a
    A := M[couple T]; AROF := 1; if A != no_value done
no_value_yet:
    K := unassigned; A := 0; U := 0; goto misuse

private operator STCL couple cell (word value ->)
    "Takes the top word, and puts it in a cell."
    T := syllable; if not AROF call fill_a
    M[couple T] := A; AROF := 0; done

private operator UNBX (word box -> word value)
    "Replaces a pair that stands for a variable by the value in its first word, which must have been given one."
    if not AROF call fill_a
    A := M[A.record]; if A != no_value done else goto no_value_yet

private operator ATOM number bits (-> word atom)
    "Pushes the atom whose code and type are the next syllable."
    T := syllable; if AROF call empty_a
    A := T or false_atom; AROF := 1; done

private operator ISAT number bits (word value -> boolean same)
    "Takes a value, and leaves whether it is the atom that ATOM would push."
    T := syllable; if not AROF call fill_a
    T := A xor T; A := 1; if T = false_atom done
    A := 0; done

private operator BOOL (boolean truth -> word atom)
    "Replaces a Boolean by the atom for true or for false."
    if not AROF call fill_a
    A := false_atom; T := A.truth
    A.atom_code := T; done

private operator ISTY number type (word value -> boolean holds)
    "Takes a value, and leaves whether it has a type."
    K := syllable; if not AROF call fill_a
    T := A; A := 0; if T.datum_type != K done
    if T.kind != object done
    A := 1; done

private operator MKAT number type (integer code -> word atom)
    "Replaces a code by the atom of a type that has it."
    K := syllable; if not AROF call fill_a
    U := A; if A.[63:47] goto bad_index
    A := false_atom; T := K
    A.atom_code := U; A.datum_type := T; done

private operator CODE number type (word atom -> integer code)
    "Replaces an atom of a type by its code."
    K := syllable; if not AROF call fill_a
    U := A; call require_type
    A := U.atom_code; done

private operator CONS (word first, word rest -> word pair)
    "Makes a pair on the heap of the top two values."
    K := 3; E.record_kind := row_record; if FULL != both call fill_ab
    call allocate

% Put B and A in the new record at address W, and end the operator with that pair in their place.
fill_pair:
    M[W] := B; B := false_atom; AROF := 0
    M[W + 1] := A; B.record := W; B.datum_type := pair_type; done

private operator CAR (word pair -> word first)
    "Replaces a pair by its first value."
    K := pair_type; if not AROF call fill_a
    U := A; if A.kind != object goto misuse
    A := M[U.record]; if U.datum_type = K done else goto misuse

private operator CDR (word pair -> word rest)
    "Replaces a pair by its second value."
    K := pair_type; if not AROF call fill_a
    U := A; if A.kind != object goto misuse
    A := M[U.record + 1]; if U.datum_type = K done else goto misuse

private operator SETR number half (word pair, word value -> word unspecified)
    "Replaces the first value of a pair if the next syllable is even, and otherwise its second."
    T := syllable; K := pair_type; if FULL != both call fill_ab
    U := B; T := T.[0:1]; call require_type
    M[U.record + T] := A; B := false_atom; AROF := 0
    B.atom_code := unspecified_code; done

private operator VNEW number type (integer length, word filling -> word vector)
    "Makes a vector or a string on the heap, with one value in every element."
    if FULL != both call fill_ab
    U := B; K := B + 1; if B > longest_vector goto bad_index    % reals and negative numbers look huge to this test
    E.record_kind := row_record; call allocate
    T := syllable; K := B; B := false_atom
    B.record := W; B.datum_type := T; AROF := 0
.element:
    K := K - 1; if K < 0 done
    M[W + K] := A; goto .element

private operator VLEN number type (word vector -> integer length)
    "Replaces a vector or a string by the number of its elements."
    K := syllable; if not AROF call fill_a
    U := A; call length_of
    A := C; done

private operator VREF number type (word vector, integer index -> word element)
    "Takes a vector or a string and an index from 0, and leaves that element."
    K := syllable; if FULL != both call fill_ab
    U := B; call length_of
    U := A; if A >= C goto bad_index
    B := M[B.record + A]; AROF := 0; done

private operator VSET number type (word vector, integer index, word value -> word vector)
    "Replaces an element of a vector or a string."
    K := syllable; if FULL != both call fill_ab
    U := M[S]; call length_of
    W := U.record; U := B; if B >= C goto bad_index
    M[W + B] := A; AROF := 0; BROF := 0; done

% In: U = a value, K = the type that it must have. Out: C = the words in its record.
length_of:
    if U.kind != object goto misuse
    if U.datum_type != K goto misuse
    C := M[U.record - 1]
    C := C.length - 1; return

% Report a misuse unless the value in U has the type in K.
require_type:
    if U.kind != object goto misuse
    if U.datum_type = K return else goto misuse

% In: U = a value that is no index, length or code, or is too large a one.
bad_index:
    K := not_an_integer; if U.[50:4] goto misuse                % the tag, and `inexact`
    K := out_of_range

% Report a value that an operator cannot use. The report must show the value, and only the language's library knows how
% to print one. So this calls the program's first procedure, and not the MCP. That procedure does not return.
% In: K = the type that was wanted, or another reason; U = the value.
misuse:
    C := U; W := control_word; if FULL != neither call empty_ab
    U := M[D2.address + misuse_cell]; V := D2; if U.kind != procedure goto invalid_operand
    T := S - F; S := S + 1; if T >= longest_link goto link_too_long
    W.df := S - F; F := S; S := S + 1
    M[S + 1] := K; S := S + 1
    M[S + 1] := C; S := S + 1; goto enter
