% Searching and moving whole rows. A transfer also takes pointers, and begins at the next whole word.
%
% Each of these does a bounded piece of its work, updates its operands and has itself run again. Interrupts are taken
% between the pieces, and the loop alarm is left for real loops.

% The most words or characters in a piece. `within_piece` is zero in each multiple of that.
constant piece = 256
field within_piece = [7:8]
% A word of the list that LLLU follows has a size here, and the index of the next word in its `address`.
field link_size = [47:28]
% Words cost more through pointers, so a piece has fewer.
constant pointer_piece = 32
% In E, beside the fields of string_loop.mc: odd tags may be moved and overwritten.
field any_tag = [32:1]

private operator SRCH (word wanted, word mask, word row -> integer index)
    "Searches a row downward for a word that agrees with the wanted one under a mask; leaves its index, or -1."
    if FULL != both call fill_ab
    U := A; call plain_row
    K := U.length + U.indexed; T := M[S]; if not K goto not_found   % an indexed descriptor says where to start
.look:                                                  % T = the wanted word, B = the mask, K = the last index tried
    K := K - 1
    Z := M[U.address + K]
    Z := Z xor T
    Z := Z and B; if not Z goto found
    if K.within_piece goto .look
    A.length := K; A.indexed := 0; if K goto run_again

% End SRCH or LLLU with -1 as its result, or at `found` with K.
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
    A := V.address                                      % one link is one piece of the work

% End the operator so that the next to run is the same one, on its updated operands.
run_again:
    P := START; done

private operator TWSD (word destination_row, word source_row, integer count ->)
    "Copies words upward from a row, or copies of an operand, to a row, stopping with a fault at a protected word."
    call transfer
    S := S - 1; AROF := 0; BROF := 0; done

private operator TWSU (word destination_row, word source_row, integer count -> word destination_row, word source_row)
    "Copies like TWSD, and leaves both descriptors pointing after the last word."
    E.updates := 1; call transfer
    AROF := 0; done

private operator TWOD (word destination_row, word source_row, integer count ->)
    "Copies words upward from one row to another, whatever their tags."
    E.any_tag := 1; call transfer
    S := S - 1; AROF := 0; BROF := 0; done

private operator TWOU (word destination_row, word source_row, integer count -> word destination_row, word source_row)
    "Copies like TWOD, and leaves both descriptors pointing after the last word."
    E.any_tag := 1; E.updates := 1; call transfer
    AROF := 0; done

% Move one piece, and return only if it was the last. In: E.any_tag and E.updates.
% An indexed descriptor has no length to check against. But each row is followed by a word with an odd tag, and a
% transfer that runs off the end faults when it meets that.
transfer:
    if FULL != both call fill_ab
    C := A; call make_integer
    C := C.mantissa signed C.sign; U := M[S]; if U.family = textual goto transfer_by_pointers
    U := B; if B.tag = operand goto .destination
    if B.family = textual goto transfer_by_pointers else call first_word
.destination:
    U := M[S]; V := U; T := W; call first_word
    K := 0; B := V; if U.read_only goto memory_protect
    if B.tag = operand goto .fill
.word:                                                  % K of C words have gone from address T to address W
    if K >= C goto .advance
    Z := M[T + K]; if E.any_tag goto .write
    V := M[W + K]; if Z.protected goto memory_protect
    if V.protected goto memory_protect
.write:
    M[W + K] := Z; K := K + 1; if K < piece goto .word
.advance:
    B.index := B.index + K
.advance_destination:
    U.index := U.index + K
    M[S] := U; A := C - K; if A > 0 goto run_again else return
.fill:                                                  % the source is an operand, which goes in every word
    if K >= C goto .advance_destination
    V := M[W + K]; if E.any_tag goto .write_copy
    if V.protected goto memory_protect
.write_copy:
    M[W + K] := B; K := K + 1; if K < piece goto .fill else goto .advance_destination

% The same, if either operand is a pointer or a string. A pointer that is within a word first moves to the next one.
% Pointers reach only operands, whatever E.any_tag says. In: C = the count.
transfer_by_pointers:
    T := C; U := 0; call empty_ab
    E.address := S; A := 0; call open_source
    call open_destination
    K := 0; if Z.read_only goto memory_protect
    if T >= 0 goto .record
    T := 0
.record:                                                % K words have just been moved, and U since the operator began
    Z := M[S - 2]; call pass_words
    M[S - 2] := Z
    Z := M[S - 1]; if Z.tag != operand call pass_words
    M[S - 1] := Z; T := T - K
    M[S] := T; K := 0; if not T goto fill_ab
    if U = pointer_piece goto run_again else call open_source
    call open_destination
    V := A; call reach
    C := Z; V := B; call reach
    M[W] := C; K := 1; U := U + 1; goto .record

% Move the pointer in Z up to the start of a word, and then K words further. Destroys V and W.
pass_words:
    V := 6 << Z.four_bit                                % the characters in a word
    W := Z.index + V
    W := W - 1
    W := W / V
    W := W + K
    W := W * V
    Z.index := W; if W > last_index goto invalid_index else return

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
