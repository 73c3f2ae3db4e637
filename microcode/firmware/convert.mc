% Converting between characters and words.
%
% A digit is the low four bits of its character. A negative number has 7 in the high four bits of its last character,
% where a positive one has 3. These operators are short, so they change their operands only once they have finished.

field digit = [3:4]
field zone = [7:4]
constant positive_zone = 3
constant negative_zone = 7
constant most_double_digits = 24

% In E, beside the fields of string_loop.mc: how many characters there are, and how many are still to come.
field wanted = [39:8]
field to_come = [47:8]
% What `to_come` wraps round to when it is counted down from zero.
constant none_to_come = 255

private operator ICVD (word source, integer count -> n)
    "Reads up to 23 decimal digits as an integer, which is a double only if it is too large for a single."
    goto read_decimal

private operator ICVU (word source, integer count -> word source, n)
    "Reads like ICVD, and leaves the pointer too."
    E.updates := 1
read_decimal:
    T := 23; call begin_reading
.digit:                                                 % T and U hold the number so far, and B the last zone
    E.to_come := E.to_come - 1; if E.to_come < none_to_come call read_character else goto .sign
    B := C.zone; C := C.digit; call append_digit
    goto .digit
.sign:
    V := 0; call end_reading
    E := operand; if not T goto .signed
    E := double
.signed:
    if B != negative_zone goto leave_integer
    V.sign := 1; goto leave_integer

private operator PACD (word source, integer count -> digits)
    "Packs up to 24 digits, four bits each, into the low end of a word, or of a double if there are more than 12; the true/false flag says if they were negative."
    goto pack_digits

private operator PACU (word source, integer count -> word source, digits)
    "Packs like PACD, and leaves the pointer too."
    E.updates := 1
pack_digits:
    T := most_double_digits; call begin_reading
.digit:                                                 % the last 12 digits are in U, and any earlier ones in T
    E.to_come := E.to_come - 1; if E.to_come < none_to_come call read_character else goto .packed
    T.[47:44] := T; T.digit := U.first_digit; B := C.zone
    U.[47:44] := U; U.digit := C; goto .digit
.packed:
    C := B; B := 0; if C != negative_zone goto .note_sign
    B := 1
.note_sign:
    call set_true_flag
    if E.wanted <= most_digits goto leave_packed else call end_reading
    B := T; A := U; AROF := 1; BROF := 1
    B.tag := double; A.tag := double; done

private operator SISO (word source, integer count -> characters)
    "Puts up to six characters, or twelve of four bits, into the low end of a word."
    T := most_digits; call begin_reading
    W := E.wanted * A.character_bits; if W > 48 goto invalid_operand
.character:
    E.to_come := E.to_come - 1; if E.to_come < none_to_come call read_character else goto leave_packed
    U := U << A.character_bits
    U := U or C; goto .character

% End the operator with U as its result.
leave_packed:
    call end_reading
    goto leave_single

private operator UABD (word destination, digits, integer count ->)
    "Writes as characters up to 24 digits, four bits each, from the high end of a double, or of a word that is repeated."
    goto unpack

private operator UABU (word destination, digits, integer count -> word destination)
    "Unpacks like UABD, and leaves the pointer."
    E.updates := 1; goto unpack

private operator USND (word destination, digits, integer count, boolean negative ->)
    "Unpacks like UABD, and puts a sign in the last character."
    E.has_fourth := 1; goto unpack

private operator USNU (word destination, digits, integer count, boolean negative -> word destination)
    "Unpacks like USND, and leaves the pointer."
    E.has_fourth := 1; E.updates := 1
unpack:
    T := most_double_digits; call begin_conversion
    T := M[E.address - 1]; if T.tag = double goto .double
    U := T; if T.tag = operand goto .open else goto invalid_operand
.double:                                                % it fills two places, so the destination lies one lower
    U := M[E.address - 2]; E.address := E.address - 1; if U.tag != double goto invalid_operand
.open:                                                  % the first 12 digits are in U, and the rest go to A
    call open_destination
    A := T; T := M[S]; if Z.read_only goto memory_protect
    T := T and E.has_fourth
.digit:
    E.to_come := E.to_come - 1; if E.to_come = none_to_come goto .written
    C.zone := positive_zone; C.digit := U.first_digit; U := U << 4
    U.digit := A.first_digit; A := A << 4; if E.to_come goto .write
    if not T goto .write
    C.zone := negative_zone
.write:
    call write_character
    goto .digit
.written:
    K := E.wanted; S := E.address - 2; call advance_destination
    if E.updates done
    S := S - 1; done

% In: T = the most characters that are allowed. Out: E has the count and its address; K, T and U are zero.
begin_conversion:
    if FULL != neither call empty_ab
    E.address := S - E.has_fourth; A := 0; B := 0
    C := M[E.address]; call make_integer
    E.wanted := C; E.to_come := C; K := 0; if C > T goto invalid_operand
    T := 0; return

% The same, and then A = the source's cursor.
begin_reading:
    call begin_conversion
    goto open_source

% Take the count off the stack. Then move the source past what was read, and take it off too unless E.updates is set.
end_reading:
    K := E.wanted; S := S - 1; call advance_source
    if E.updates return
    S := S - 1; return
