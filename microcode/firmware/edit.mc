% Editing: moving digits and characters under the control of a picture. docs/pictures.md explains it.
%
% An edit operator runs micro-operators, which are in edit_steps.mc. Each is a byte, from D0 to DE, and may have a count
% and up to three characters. They come from a table, or one follows the operator in the code.
%
% The operands are brought up to date after every character, and the flags are in the RCW. So an edit may stop at any
% character, for an absent row or to let an interrupt in, and goes on from there when the operator runs again. A table's
% count is then on top of the stack, as a step index word.

% E says where the operands are. Its address is that of the source, and the count is on top of the stack.
field edit_destination = [51:20]
field edit_progress = [57:6]                            % characters done since the operator began
field from_table = [58:1]
field one_pointer = [59:1]
constant edit_piece = 32

% A holds the micro-operator.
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
    Z := M[S - 1]; call open_pointer
    call next_character
    A.micro_code := Z.character; call find_micro_operator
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
    call find_micro_operator

% In: A = the micro-operator, C = its shape, T = its count with the tag that it has on the stack.
begin_micro_operator:
    M[S] := T; U := A.micro_number; if not C.has_count goto .once
    if not T.value goto end_micro_operator
.once:
    goto micro_operators + U

% A character is done. Go on to the next, unless the count has run out or an interrupt may be waiting.
count_character:
    T := T - 1; U := A.micro_number
    M[S] := T; E.edit_progress := E.edit_progress + 1; if not T.value goto end_micro_operator
    if E.edit_progress = edit_piece goto run_again
    goto micro_operators + U

% A table's next micro-operator gets a run of its own, so a debugger can step from one to the next.
end_micro_operator:
    if not E.from_table goto end_edit else call find_micro_operator
    K := C.characters_given + C.has_count; T.value := 0
    K := K + 1; Z := M[S - 1]; call move_pointer
    M[S - 1] := Z
    M[S] := T; goto run_again

end_edit:
    S := E.address; if E.updates done else call find_flags
    S := S - 2; Z.float_flag := 0
    M[W] := Z; done

% In: E.address. Out: E.edit_destination. A source that is a pointer must have characters of the destination's size.
check_edit_pointers:
    W := E.address + E.one_pointer
    Z := M[W - 1]; E.edit_destination := W - 1; call require_pointer
    U := Z; Z := M[E.address]; if U.read_only goto memory_protect
    if Z.tag = operand return else call require_pointer
    if Z.four_bit = U.four_bit return else goto invalid_operand

% In: A.micro_code. Out: C = what follows that code in a table. Destroys U.
find_micro_operator:
    U := A.micro_number; if A.micro_code < first_micro_code goto invalid_operand
    if A.micro_code > end_edit_code goto invalid_operand
    goto micro_shapes + U

private operator OCRX (integer index, packed -> integer offset)
    "Gives base + length * (index - 1) for an index from 1 to a limit; a word packs the length, the limit and the base."
    if FULL != both call fill_ab
    C := B; if A.tag = operand call make_integer else goto invalid_operand
    C := C - 1; if C < 0 goto invalid_index             % and a negative index looks huge to the next test
    if C >= A.[31:16] goto invalid_index
    C := C * A.[47:16]
    B := C + A.[15:16]; AROF := 0; done
