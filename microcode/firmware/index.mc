% Indexing. Every subscript is checked against the length in its row's descriptor.

% A long row is kept in pages of 256 words. These are the two parts of a subscript to one.
field page = [19:12]
field within_page = [7:8]

private operator INDX (integer index, word array -> word element)
    "Takes an index and a row, in either order, and leaves a descriptor of the element; for a string it leaves a pointer."
    if FULL != both call fill_ab
    U := A; C := B; E := 1; call index_row
    B := U; AROF := 0; done

private operator NXLV (integer index, word array -> value)
    "Indexes a row and leaves the operand there, rounded if it is a double."
    if FULL != both call fill_ab
    U := A; C := B; call index_row
    if not U.present call make_present
    U := M[U.address + U.index]; W := U.address + U.index; if U.tag != operand call stored_double
    B := U; AROF := 0; done

private operator NXLN (integer index, word array -> word row)
    "Indexes a row of descriptors and leaves a copy of the one there."
    if FULL != both call fill_ab
    U := A; C := B; call index_row
    if not U.present call make_present
    U := M[U.address + U.index]; W := U.address + U.index; if U.tag != descriptor goto wrong_word
    if U.indexed goto wrong_word else call copy_descriptor
    B := U; AROF := 0; done

% Check an index against its row, and make a descriptor of the element.
% In:  A and B are an index and a descriptor, or a reference to one, in either order; U = A and C = B.
%      E = 1 if the descriptor may be a string's.
% Out: U = an indexed copy of the descriptor, which may be absent.
index_row:
    if U.tag = reference call chase
    if U.form != present_row goto .unusual
    if U.size = doubles call .two_words
.subscript:                                             % a real or a negative subscript looks huge to this test
    Z := U.length; U.index := C; U.indexed := 1; if C < Z return
    E := Z; call make_integer
    U.index := C; Z := E; E := 0; if C < Z return
    U.length := Z; U.indexed := 0; goto beyond_row

% A row of doubles is indexed in words.
.two_words:
    call make_integer
    C := C + C; if C < U.length return else goto beyond_row

% U is not a present copy of a row that lies all together.
.unusual:
    if A.tag = operand goto .exchange
    if U.tag != descriptor goto .not_a_row
    if U.indexed goto index_string else call copy_descriptor
    if not U.present call .refresh
    if U.size = doubles call .two_words
    if not U.paged goto .subscript

    if not U.present goto presence                      % what is absent is the table of pages
    if C.above_mantissa call make_integer
    W := U.address + C.page; if C >= U.length goto beyond_row
    U := M[W]; C := C.within_page; if U.tag != descriptor goto invalid_operand
    call copy_descriptor
    goto .subscript

% If the row has arrived, update the copy in the frame too, so that the next subscript takes the short way.
.refresh:
    if U.family = textual goto wrong_word               % a pointer that points nowhere looks like an absent row
    Z := M[U.address]; if not Z.present return
    U.address := Z.address; U.present := 1; if A.tag != reference return
    M[W] := U; return

% The index is on top.
.exchange:
    if B.tag = operand goto invalid_operand
    A := B; B := A
    U := A; C := B; goto index_row

% The row may be a parameter called by name, whose thunk will give it.
.not_a_row:
    if A.tag != reference goto wrong_word
    if U.kind != procedure goto wrong_word
    AROF := 0; goto enter_for_reference

% In: U = an indexed descriptor, which is allowed only if it is a string; C and E as for index_row.
% Out: U = a pointer to character C of the string.
index_string:
    if not E goto wrong_word
    if U.size = characters call make_integer else goto wrong_word
    V := U.address; K := 0
    V.index := U.index; call reach                      % the string's first word, which holds its length
    K := C; if C >= Z.mantissa goto beyond_row
    Z := U; call string_pointer
    call move_pointer
    U := Z; return
