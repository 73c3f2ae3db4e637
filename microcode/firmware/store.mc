% Writing through references.

private operator STOD (value, word reference ->)
    "Stores an operand at the end of a chain of references, and discards both; they may come in either order."
    if FULL != both call fill_ab
    if A.kind != irw goto .any
    U := M[couple A]
    T := U or B; if T.tag != operand goto .any
    M[couple A] := B; AROF := 0; BROF := 0; done
.any:
    U := A; call store
    AROF := 0; BROF := 0; done

private operator STON (value, word reference -> value)
    "Stores like STOD, but keeps the operand."
    if FULL != both call fill_ab
    U := A; call store
    AROF := 0; done

% In:  A and B are an operand and a reference, in either order; U = A.
% Out: B = the operand as it was stored.
store:
    if A.tag != operand goto .ordered
    A := B; B := A; U := B
.ordered:
    if B.tag != operand goto invalid_operand
    if U.tag = reference call chase else goto .element
    C := T.rounds; if U.tag = operand goto .write
    if U.kind = procedure goto .thunk
    if U.tag != descriptor goto .check
    if not U.indexed goto memory_protect
.element:
    call element_address
    U := M[W]; C := U.size; T := U; if T.read_only goto memory_protect
.check:
    if U.protected goto memory_protect
.write:                                                 % C says whether the variable is an integer
    if C goto .integer
    M[W] := B; return
.integer:
    C := B; if B.above_mantissa call make_integer
    M[W] := C; B := C; return
.thunk:                                                 % if it returns a value, we shall fault on two operands
    AROF := 0; goto enter_for_reference

private operator OVRD (word contents, word reference ->)
    "Writes the second item over the word that the top one names, whatever their tags, and discards both."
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

% Out: A and B are full, and W = the address that A names.
overwrite_address:
    if FULL != both call fill_ab
    U := A; call address_of
    if U.tag = descriptor goto require_writable else return
