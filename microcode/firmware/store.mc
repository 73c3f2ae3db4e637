% Writing through references.

% Added to a size, to say that the value to be stored is a double.
constant from_double = 8
% Set beside a size if the variable is really a constant.
field into_constant = [4:1]

private operator STOD (value, word reference ->)
    "Stores an operand at the end of a chain of references, and discards both; they may come in either order."
    if FULL != both call fill_ab
    if A.kind != irw goto .any
    U := M[couple A]
    T := U or B; if T.tag != operand goto .any
    M[couple A] := B; AROF := 0; BROF := 0; done
.any:
    U := A; call store
    AROF := 0; BROF := 0; if B.tag != double done
    S := S - 1; done

private operator STON (value, word reference -> value)
    "Stores like STOD, but keeps the operand."
    if FULL != both call fill_ab
    U := A; call store
    AROF := 0; done

% Store an operand, converted to suit the variable, which may be a single, an integer or a double.
% In:  the top two items are the operand and a reference, in either order; U = A.
% Out: A = the reference, with the operand under it. A single that was rounded to an integer is left rounded.
store:
    if A.tag != operand goto .ordered
    A := B; B := A; U := B
.ordered:
    if B.tag != operand goto .not_single
.chain:
    if U.tag = reference call chase else goto .element
    % Make C a size like a descriptor's. If the reference rounds, 0 - 1 sets all three bits, which is `integers`.
    C.[2:3] := 0 - T.rounds; C.into_constant := T.unassignable; if U.tag = operand goto .write
    if U.kind = procedure goto .thunk
    if U.tag != descriptor goto .not_operand
    if not U.indexed goto protected_word
.element:
    W := U.address + U.index; if U.form != present_element call element_address
    U := M[W]; C := U.size; T := U; if T.read_only goto .read_only
    if U.tag != operand goto .not_operand
.write:                                                 % C = the size of the variable
    K := C or E; if K goto .convert
    M[W] := B; return
.convert:
    C := B; if K != integers goto store_precisely
    if B.above_mantissa call make_integer
    M[W] := C; B := C; return

% The word to be overwritten, in U, is not a single.
.not_operand:
    if U.protected goto .odd_tag
    if U.tag != double goto .write
    C := doubles; goto .write
.odd_tag:                                               % the chain may go on from an element
    if U.tag = reference goto .chain
    if U.tag != descriptor goto protected_word
    if U.indexed goto .element else goto protected_word
.read_only:
    U := T; goto protected_word
.thunk:                                                 % if it gives a value and no reference, the next run faults
    AROF := 0; goto enter_for_reference

% The value to be stored is a double or a pointer.
.not_single:
    if B.tag = descriptor goto store_pointer
    T := M[S]; E := from_double; if B.tag != double goto invalid_operand
    if A.tag != double goto .reference_on_top
    M[S] := B; B := A; A := T; U := T; goto .chain
.reference_on_top:
    if T.tag = double goto .chain else goto invalid_operand

% Store at address W, when the value or the variable is a double. In: K = the variable's size, plus `from_double`.
store_precisely:
    if K.into_constant goto invalid_operand
    T := B; U := 0; C := K.[2:3]; if K < from_double goto .words_ready
    T := M[S]; U := B
.words_ready:
    T.tag := double; U.tag := double; if C = doubles goto .whole
    AROF := 0; call spread
    if C = words call round_to_single else goto .integer
    M[W] := U; return
.integer:
    if C = integers call round_to_integer else goto invalid_operand
    call single_integer
    M[W] := U; return
.whole:
    Z := M[W + 1]; if Z.protected goto memory_protect
    M[W] := T
    M[W + 1] := U; return

% A pointer may replace only a pointer, so a variable of another type can never be made to hold a descriptor.
store_pointer:
    if B.size != pointer goto invalid_operand
    if U.tag = reference call chase else goto invalid_operand
    if U.kind = procedure goto .thunk
    if U.tag != descriptor goto invalid_operand
    if U.size != pointer goto invalid_operand
    M[W] := B; return
.thunk:
    AROF := 0; goto enter_for_reference

private operator OVRD (word contents, word reference ->)
    "Writes a word of any tag over the one that a reference names, and discards both; an operand may come on top."
    call overwrite_address
    M[W] := B; AROF := 0; BROF := 0; done

private operator OVRN (word contents, word reference -> word contents)
    "Writes like OVRD, but keeps what it wrote."
    call overwrite_address
    M[W] := B; AROF := 0; done

private operator RDLK (word contents, word reference -> word old)
    "Writes like OVRD and leaves the word that was there, with no interrupt in between."
    call overwrite_address
    T := M[W]
    M[W] := B; B := T; AROF := 0; done

% Out: A = the reference, W = the address that it names, and B = what is to be written.
overwrite_address:
    if FULL != both call fill_ab
    U := A; if A.tag = operand goto .exchange else call address_of
.found:
    if U.tag = descriptor goto require_writable else return
.exchange:
    U := B; call address_of
    A := B; B := A; goto .found
