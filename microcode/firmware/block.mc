% Searching and moving whole rows.
%
% Each of these does a bounded piece of its work, updates its operands and has itself run again. Interrupts are taken
% between the pieces, and the loop alarm is left for real loops.

constant piece = 256
field within_piece = [7:8]
field link_size = [47:28]

private operator SRCH (word wanted, word mask, word row -> integer index)
    "Searches a row downward for a word that agrees with the wanted one under a mask; leaves its index, or -1."
    if FULL != both call fill_ab
    U := A; call plain_row
    K := U.length + U.indexed; T := M[S]; if not K goto not_found   % an indexed descriptor says where to start
.look:
    K := K - 1
    Z := M[U.address + K]
    Z := Z xor T
    Z := Z and B; if not Z goto found
    if K.within_piece goto .look
    A.length := K; A.indexed := 0; if K goto run_again
not_found:
    K := 1
    K.sign := 1
found:
    B := K; S := S - 1; AROF := 0; done

private operator LLLU (integer wanted, word row, integer head -> integer before)
    "Follows a linked list to the first word whose top 28 bits reach the wanted size; leaves the one before, or -1."
    if FULL != both call fill_ab
    U := B; call plain_row
    C := M[S]; if U.indexed goto invalid_operand else call make_integer
    T := C.mantissa signed C.sign; C := A; call make_integer
    K := C; if C >= U.length goto invalid_index
    V := M[U.address + K]; if not V.address goto not_found
    if V.address >= U.length goto invalid_index
    Z := M[U.address + V.address]; if Z.link_size >= T goto found
    A := V.address

% End the operator so that the next to run is the same one, on its updated operands.
run_again:
    P := START; done

private operator TWSD (word destination_row, word source_row, integer count ->)
    "Copies words upward from a row, or copies of an operand, to a row, stopping with a fault at a protected word."
    call transfer
    S := S - 1; AROF := 0; BROF := 0; done

private operator TWSU (word destination_row, word source_row, integer count -> word destination_row, word source_row)
    "Copies like TWSD, and leaves both descriptors pointing after the last word."
    call transfer
    AROF := 0; done

private operator TWOD (word destination_row, word source_row, integer count ->)
    "Copies words upward from one row to another, whatever their tags."
    E := 1; call transfer
    S := S - 1; AROF := 0; BROF := 0; done

private operator TWOU (word destination_row, word source_row, integer count -> word destination_row, word source_row)
    "Copies like TWOD, and leaves both descriptors pointing after the last word."
    E := 1; call transfer
    AROF := 0; done

% Move one piece, and return only if it was the last. In: E = 1 if odd tags may be moved and overwritten.
% An indexed descriptor has lost its length, so it is the protected word after each row that stops an overrun.
transfer:
    if FULL != both call fill_ab
    C := A; call make_integer
    C := C.mantissa signed C.sign; U := B; if B.tag != operand call first_word
    U := M[S]; V := U; T := W; call first_word
    K := 0; B := V; if U.read_only goto memory_protect
    if B.tag = operand goto .fill
.word:
    if K >= C goto .advance
    Z := M[T + K]; if E goto .write
    V := M[W + K]; if Z.protected goto memory_protect
    if V.protected goto memory_protect
.write:
    M[W + K] := Z; K := K + 1; if K < piece goto .word
.advance:
    B.index := B.index + K
.advance_destination:
    U.index := U.index + K
    M[S] := U; A := C - K; if A > 0 goto run_again else return
.fill:
    if K >= C goto .advance_destination
    V := M[W + K]; if E goto .write_copy
    if V.protected goto memory_protect
.write_copy:
    M[W + K] := B; K := K + 1; if K < piece goto .fill else goto .advance_destination

% In: U = a descriptor. Out: U is present and indexed, at its first word if it was not; W = the address there.
first_word:
    call plain_row
    if U.indexed goto .indexed
    U.index := 0; U.indexed := 1; U.copy := 1
.indexed:
    W := U.address + U.index; return

% Require U to describe words that lie together in memory, and make it present.
plain_row:
    if U.tag != descriptor goto invalid_operand
    if U.paged goto invalid_operand
    if U.family = textual goto invalid_operand
    if U.present return else goto make_present
