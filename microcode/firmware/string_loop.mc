% The one loop that transfers, scans, translates and compares characters. See pointer.mc for cursors.

% E says what the operator wants, beside the address of its count.
field accepts = [22:3]                                  % the characters over which the loop goes on
field holds = [25:3]                                    % the orderings for which a comparison is true
field table = [27:2]                                    % the kind of table, or 0 if there is none
field has_fourth = [28:1]                               % a delimiter or a table lies above the count
field writes = [29:1]                                   % characters are copied to a destination
field compares = [30:1]                                 % they are compared with those at a second pointer
field updates = [31:1]                                  % the pointers are left on the stack

% The loop compares each character with a delimiter or another character, and finds it less, equal or greater. These
% are sets of those three orderings. With a set of characters, it compares the character's bit in that set with zero.
constant less = 0b001
constant equal = 0b010
constant greater = 0b100
constant less_or_equal = 0b011
constant less_or_greater = 0b101
constant greater_or_equal = 0b110
constant anything = 0b111
constant member = greater
constant non_member = equal

% The kinds of table.
constant set = 1
constant translation = 2

% The four families of string.mc. Each ends the operator, with as many of its operands as were asked for.
transfer_all:
    E.accepts := anything; E.writes := 1; call string_loop
    S := S - 1; if E.updates done
    S := S - 2; done

transfer_while:
    E.has_fourth := 1; E.writes := 1; call string_loop
    call note_exhausted
    if E.updates done
    S := S - 3; done

scan_while:
    E.has_fourth := 1; call string_loop
    call note_exhausted
    if E.updates done
    S := S - 2; BROF := 1; done

% Out: B and the true/false flag say whether the count ran out.
note_exhausted:
    B := 1; if not T goto set_true_flag
    B := 0; goto set_true_flag

compare_characters:
    E.accepts := equal; E.compares := 1; call string_loop
    U := U and E.holds; S := S - 1; BROF := 1
    B := ones U; call set_true_flag
    if E.updates done
    S := S - 2; done

% Do a piece of the work, and return only if it was the last.
% Out: the operands are updated, and the count is on top; T = that count; U = the ordering that stopped the loop.
string_loop:
    if FULL != neither call empty_ab
    E.address := S - E.has_fourth; Z := M[S]; V := S; if not E.table goto .delimiter
    if Z.size != pointer call make_table_pointer
    call open_pointer
    U := V; goto .count
.delimiter:
    U := Z.character; if Z.tag != operand goto invalid_operand
.count:
    C := M[E.address]; A := 0; call make_integer
    T := C; K := 0; if not C.sign goto .open
    T := 0
.open:
    call open_source
    if E.compares call open_destination
    if E.writes call open_destination else goto .next
    if Z.read_only goto memory_protect

% K of T characters are done. U = the delimiter, or the table's cursor.
.next:
    Z := equal; if K >= T goto .finished
    if K < piece call read_character else goto pause
    W := C - U; if E.table call look_up
    if E.compares call against_first
    Z := less; if W < 0 goto .judge
    Z := equal; if not W goto .judge
    Z := greater
.judge:
    W := Z and E.accepts; if not W goto .finished
    if E.writes call write_character
    K := K + 1; goto .next
.finished:
    U := Z; S := E.address; goto record_progress

% Stop short, so that an interrupt can be taken, and go on from here when the operator runs again.
pause:
    call record_progress
    goto run_again

% Take the K characters that are done off the count, and move the pointers past them.
record_progress:
    T := T - K; call advance_source
    M[E.address] := T; if E.writes goto advance_destination
    if E.compares goto advance_destination else return

% Out: W = the next character at the first pointer, less C.
against_first:
    V := B; call next_character
    B := V; W := Z.character - C; return

% Look C up in the table whose cursor is U. Out: W = its bit in a set, or C = its translation.
look_up:
    V := U; if E.table = translation goto .translate
    V.index := U.index + C.[7:3]; call reach
    Z := Z << C.[4:5]
    W := Z.[31:1]; return
.translate:
    V.index := U.index + C.[7:6]; call reach
    W := C.[1:2] << 3
    Z := Z << W
    C := Z.[31:8]; return
