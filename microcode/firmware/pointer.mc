% Pointers, and reading and writing characters through them.
%
% A pointer is an absent copy whose index counts characters. So it always leads to its row's mom, which says how long
% the row is and where it is now, and every character that is reached is checked against that.
%
% Characters have eight bits, or four if the pointer says so. A wider one is cut to fit.
%
% An operator that wants a pointer also accepts a string, which stands for a pointer to its first character. It accepts
% a row or an element in the same way, but only if it discards its pointers when it ends. Otherwise a program could keep
% a pointer to a row without the MCP knowing, and use it after the row had been freed.
%
% While an operator works, each of its pointers is held as a cursor: the mom's address, the index of a word, and the
% shift that brings a character to the bottom of that word. The source's cursor is in A and the destination's in B,
% since all the operands are in memory. K counts the characters that are done but not yet recorded in the operands.

% The tag with the present, copy and indexed bits.
field presence_form = [50:6]
constant pointer_form = 0b101011
constant last_index = [19:20]
% A value of `kind`: a data descriptor that is present, and no copy.
constant present_mom = 0b10110

% The fields of a cursor, beside its `address` and `index`.
field cursor_page = [39:12]                             % the two parts of the index, if the row is paged
field cursor_within_page = [27:8]
field shift = [45:6]                                    % how far the character lies from the bottom of its word
field unshift = [51:6]                                  % the rotation to the left that brings it there
field circular = [52:1]                                 % the source is an operand, which is read over and over
field character_bits = [56:4]                           % 8 or 4
field first_shift = [62:6]                              % the shift for a word's first character

% A character that has been brought to the bottom of a word.
field character = [7:8]

private operator NULP (-> word nowhere)
    "Pushes a pointer that points nowhere."
    if AROF call empty_a
    A.tag := descriptor; A.size := pointer; A.copy := 1; AROF := 1; done

private operator SKIP (word pointer, integer distance -> word moved)
    "Moves a pointer by some characters, either way; a string stands for a pointer to its first character."
    if FULL != both call fill_ab
    C := A; call make_integer
    Z := B; K := C.mantissa signed C.sign; if B.size = characters call string_pointer else call require_pointer
    call move_pointer
    B := Z; AROF := 0; done

% Fault unless Z is a pointer that points somewhere.
require_pointer:
    if Z.presence_form != pointer_form goto invalid_operand
    if Z.size = pointer return else goto invalid_operand

% In: Z = a string. Out: Z = a pointer to its first character. Destroys W.
string_pointer:
    W := Z.index + 1; Z.size := pointer                 % the word at the index holds the string's length
    Z.index := W * 6; goto require_pointer

% Replace a string, a row or an element on the stack by the pointer that it stands for. No operator keeps the pointer
% to its table, so `make_table_pointer` always accepts a row.
% In: Z = the operand, V = its address. Out: Z = the pointer. Destroys C and W.
make_pointer:
    if Z.size = characters goto make_table_pointer
    if E.updates goto invalid_operand
make_table_pointer:
    if Z.size = characters call string_pointer else call row_pointer
    M[V] := Z; return

% In: Z = a row or an element. Out: Z = a pointer to its first character. Destroys C and W.
% A pointer needs the address of the row's mom, which a present descriptor does not have. The MCP keeps it in the word
% before each row. This checks that the word there does lead to a mom of this row. A row on a heap has a header there
% instead, and is refused.
row_pointer:
    if Z.tag != descriptor goto invalid_operand
    if not Z.present goto .has_mom
    W := M[Z.address - 1]; if W.tag = step_index goto invalid_operand
    C := M[W.address]; if C.kind != present_mom goto invalid_operand
    if C.address != Z.address goto invalid_operand
    Z.address := W.address
.has_mom:
    W := 0; Z.size := pointer; if not Z.indexed goto .from_word
    W := Z.index * 6; if W > last_index goto invalid_index
.from_word:
    Z.index := W; Z.presence_form := pointer_form; Z.four_bit := 0; return

% Add K to the index of the pointer in Z. Destroys W.
move_pointer:
    W := Z.index + K; if W < 0 goto invalid_index
    Z.index := W; if W > last_index goto invalid_index else return

% Make the source's cursor, in A. Destroys C, V, W and Z.
% In: E.address = the address of the count. The source lies just under that, and the destination under the source.
open_source:
    Z := M[E.address - 1]; V := E.address - 1; if Z.tag = operand goto .circular
    if Z.size != pointer call make_pointer
    call open_pointer
    A := V; return
.circular:
    A.address := E.address - 1; A.circular := 1; A.shift := 40
    A.first_shift := 40; A.character_bits := 8; return

% The same for the destination, whose cursor goes in B. Out: Z = its pointer.
open_destination:
    Z := M[E.address - 2]; V := E.address - 2; if Z.size != pointer call make_pointer
    call open_pointer
    B := V; if not Z.four_bit return
    if not A.circular return
    A.shift := 44; A.first_shift := 44; A.character_bits := 4; return     % an operand's characters take this size

% In: Z = a pointer. Out: V = its cursor. Destroys W.
open_pointer:
    V := Z.address; call require_pointer
    V.index := Z.index / 6; if Z.four_bit goto .digits
    W := Z.index mod 6; V.first_shift := 40; V.character_bits := 8
    W := W << 3
    V.shift := 40 - W; return
.digits:
    V.index := Z.index / 12; V.first_shift := 44; V.character_bits := 4
    W := Z.index mod 12
    W := W << 2
    V.shift := 44 - W; return

% Record in the source operand that K characters are done. Destroys W and Z.
advance_source:
    Z := M[E.address - 1]; if Z.tag = operand goto .rotate else call move_pointer
.store:
    M[E.address - 1] := Z; return
.rotate:
    W := K * A.character_bits
    Z := Z rotated W; goto .store

% The same for the destination.
advance_destination:
    Z := M[E.address - 2]; call move_pointer
    M[E.address - 2] := Z; return

% Out: C = the source's next character. Destroys V, W and Z.
read_character:
    V := A; call next_character
    A := V; C := Z.character; return

% Write C as the destination's next character. Destroys V, W and Z.
write_character:
    V := B; call reach
    V.unshift := 48 - V.shift
    Z := Z rotated V.unshift; if V.character_bits = 4 goto .digit
    Z.character := C
.written:
    Z := Z rotated V.shift
    M[W] := Z; call step_cursor
    B := V; return
.digit:
    Z.digit := C; goto .written

% In: V = a cursor. Out: Z.character = the one there, and V has moved on. Destroys W.
next_character:
    call reach
    Z := Z >> V.shift; if V.character_bits != 4 goto step_cursor
    Z := Z.digit
step_cursor:
    V.shift := V.shift - V.character_bits; if V.shift < 48 return
    V.shift := V.first_shift; V.index := V.index + 1; return

% In: V = a cursor. Out: Z = the word that it is in, and W = that word's address.
% The word may be absent, or beyond the row. If K characters have been done, they are recorded in the operands and the
% operator runs again. It then comes here with K = 0, and can raise the interrupt without losing any work.
reach:
    W := V.address; if V.circular goto .word
    Z := M[W]; if V.index >= Z.length goto .beyond
    if not Z.present goto .absent
    if Z.paged goto .page
    W := Z.address + V.index
.word:
    Z := M[W]; if Z.tag = operand return else goto memory_protect
.page:
    Z := M[Z.address + V.cursor_page]; W := Z.address + V.cursor_page; if not Z.present goto .absent
    W := Z.address + V.cursor_within_page; goto .word
.beyond:
    if K goto pause else goto invalid_index
.absent:
    U := Z; if K goto pause
    U.copy := 1; U.address := W; goto presence
