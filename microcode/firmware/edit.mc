% Editing: moving digits and characters under the control of a picture. docs/b6700-algol.md explains it.
%
% An edit is made of small steps, such as "move three digits" or "insert a comma", which Burroughs called
% micro-operators. They have nothing to do with microwords. Each has a code of one byte, from D0 to DE, and may have a
% count and up to three characters. This file fetches them, from a table or from the code, and edit_steps.mc carries
% them out.
%
% The operands are brought up to date after every character, and the flags are in the RCW. So an edit may stop at any
% character, for an absent row or to let an interrupt in, and goes on from there when the operator runs again.
%
% The count of the present micro-operator is always in T and on top of the stack. TEED and TEEU have no such operand,
% so they push one. It has the tag of a step index word, by which they know that they are being run again.

% E describes the edit. E.address is the address of the source operand, and `edit_destination` that of the destination.
field edit_destination = [51:20]
field edit_progress = [57:6]                            % characters done since the operator began
field from_table = [58:1]                               % the operator is TEED or TEEU
field one_pointer = [59:1]                              % the source is also the destination
% How many characters are done before an interrupt is let in.
constant edit_piece = 32

% A holds the present micro-operator: its code, which ends in its number from 0, and the characters that it is given.
field micro_code = [31:8]
field micro_number = [27:4]
field first_given = [23:8]
field second_given = [15:8]
field third_given = [7:8]
constant first_micro_code = 0xD0
constant end_edit_code = 0xDE

private operator TEED (word destination, word source, word edits ->)
    "Edits characters by a table of micro-operators, as far as its ENDE."
    goto table_edit

private operator TEEU (word destination, word source, word edits -> word destination, word source)
    "Edits like TEED, and leaves the pointers."
    E.updates := 1
table_edit:
    if FULL != neither call empty_ab
    T := M[S]; E.from_table := 1; if T.tag = step_index goto .counted
    T.value := 0; T.tag := step_index
    M[S + 1] := T; S := S + 1
.counted:
    E.address := S - 2; call check_edit_pointers
    Z := M[S - 1]; V := S - 1; if Z.size != pointer call make_table_pointer
    call open_pointer
    call next_character
    A.micro_code := Z.character; call find_micro_shape
    if not C.has_count goto .characters else call next_character
    if T.value goto .characters                         % a micro-operator that was stopped has its count already
    T.value := Z.character
.characters:
    if C.characters_given < 1 goto begin_micro_operator else call next_character
    A.first_given := Z.character; if C.characters_given < 2 goto begin_micro_operator else call next_character
    A.second_given := Z.character; if C.characters_given < 3 goto begin_micro_operator else call next_character
    A.third_given := Z.character; goto begin_micro_operator

private operator EXSD literal edit (word destination, word source, integer count ->)
    "Runs the one micro-operator that follows in the code, with its characters, for a count on the stack."
    goto single_edit

private operator EXSU literal edit (word destination, word source, integer count -> word destination, word source)
    "Edits like EXSD, and leaves the pointers."
    E.updates := 1; goto single_edit

private operator EXPU literal edit (word destination, integer count -> word destination)
    "Edits like EXSU, with one pointer as both source and destination."
    E.updates := 1; E.one_pointer := 1
single_edit:
    call inline_word
    if FULL != neither call empty_ab
    A := T; C := M[S]; call make_integer
    T := C; K := 0; if not C.sign goto .counted
    T := 0
.counted:
    E.address := S - 1; call check_edit_pointers
    call find_micro_shape

% In: A = the micro-operator, C = its shape, T = its count.
begin_micro_operator:
    M[S] := T; if not C.has_count goto run_micro_operator
    if not T.value goto end_micro_operator
run_micro_operator:
    goto micro_operators + A.micro_number

% A character is done. Go on to the next, unless the count has run out or an interrupt may be waiting.
count_character:
    T := T - 1
    M[S] := T; E.edit_progress := E.edit_progress + 1; if not T.value goto end_micro_operator
    if E.edit_progress = edit_piece goto run_again else goto run_micro_operator

% Move a table's pointer past the micro-operator, and run again for the next one. So a debugger can step through them.
end_micro_operator:
    if not E.from_table goto end_edit else call find_micro_shape
    K := C.characters_given + C.has_count; T.value := 0
    K := K + 1; Z := M[S - 1]; call move_pointer
    M[S - 1] := Z
    M[S] := T; goto run_again

% An edit that keeps its pointers keeps the float flag too, since another edit may carry on from it.
end_edit:
    S := E.address; if E.updates done else call find_flags
    S := S - 2; Z.float_flag := 0
    M[W] := Z; done

% In: E.address. Out: E.edit_destination. A source that is a pointer must have characters of the destination's size.
check_edit_pointers:
    V := E.address + E.one_pointer
    Z := M[V - 1]; V := V - 1; if Z.size != pointer call make_pointer else call require_pointer
    E.edit_destination := V; U := Z; if Z.read_only goto memory_protect
    Z := M[E.address]; V := E.address; if Z.tag = operand return
    if Z.size != pointer call make_pointer else call require_pointer
    if Z.four_bit = U.four_bit return else goto invalid_operand

% In: A.micro_code. Out: C = its shape, which says what follows that code in a table.
find_micro_shape:
    if A.micro_code < first_micro_code goto invalid_operand
    if A.micro_code > end_edit_code goto invalid_operand
    goto micro_shapes + A.micro_number

% COBOL's subscripting, which the compilers here do not use.
field occurs_length = [47:16]
field occurs_limit = [31:16]
field occurs_base = [15:16]

private operator OCRX (integer index, packed -> integer offset)
    "Gives base + length * (index - 1) for an index from 1 to a limit; a word packs the length, the limit and the base."
    if FULL != both call fill_ab
    C := B; if A.tag = operand call make_integer else goto invalid_operand
    C := C - 1; if C < 0 goto invalid_index             % and a negative index looks huge to the next test
    if C >= A.occurs_limit goto invalid_index
    C := C * A.occurs_length
    B := C + A.occurs_base; AROF := 0; done
