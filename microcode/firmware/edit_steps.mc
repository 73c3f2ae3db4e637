% The micro-operators of an edit. edit.mc fetches them, and says what the registers hold.
%
% A micro-operator with a count deals with one character here, and count_character comes back for the next. It changes
% nothing until it has reached both the source and the destination, since either row may be absent.
%
% A digit is significant if it is not a leading zero. The float flag says that the first such digit has been seen.

% A micro-operator's shape is what follows its code in a table: perhaps a count, and then some characters.
field has_count = [2:1]
field characters_given = [1:2]
constant with_count = 4

% Both tables are in the order of the codes, from D0.
micro_shapes:
    C := with_count + 1; return                         % MINS  count, fill
    C := with_count + 3; return                         % MFLT  count, fill, minus, plus
    C := with_count; return                             % SFSC  count
    C := with_count; return                             % SRSC  count
    C := 0; return                                      % RSTF
    C := 2; return                                      % ENDF  minus, plus
    C := with_count; return                             % MVNU  count
    C := with_count; return                             % MCHR  count
    C := 0; return                                      % INOP
    C := 2; return                                      % INSG  minus, plus
    C := with_count; return                             % SFDC  count
    C := with_count; return                             % SRDC  count
    C := with_count + 1; return                         % INSU  count, character
    C := with_count + 2; return                         % INSC  count, off, on
    C := 0; return                                      % ENDE

micro_operators:
    goto move_with_insert                               % MINS
    goto move_with_float                                % MFLT
    K := T.value; goto skip_source                      % SFSC
    K := 0 - T.value; goto skip_source                  % SRSC
    goto reset_float                                    % RSTF
    goto end_float                                      % ENDF
    goto move_numeric                                   % MVNU
    goto move_character                                 % MCHR
    goto insert_overpunch                               % INOP
    goto insert_sign                                    % INSG
    K := T.value; goto skip_destination                 % SFDC
    K := 0 - T.value; goto skip_destination             % SRDC
    C := A.first_given; goto insert_character           % INSU
    goto insert_conditionally                           % INSC
    goto end_edit                                       % ENDE

% A leading zero is replaced by the given character, which is usually a blank.
move_with_insert:
    call get_from_source
    if C.digit goto significant_digit else call find_flags
    if Z.float_flag goto move_digit
move_fill:
    C := A.first_given; goto write_and_move
significant_digit:
    C.zone := positive_zone; call put_at_destination
    C := 1; call set_float
    goto move_both

% The same, but the sign is written just before the first significant digit, which is then read again.
move_with_float:
    call get_from_source
    call find_flags
    if Z.float_flag goto move_digit
    if not C.digit goto move_fill
    C := A.second_given; if Z.sign_flag goto .signed
    C := A.third_given
.signed:
    call put_at_destination
    C := 1; call set_float
    K := 1; call move_destination
    goto move_with_float

% Copy a digit, with the zone of a positive one.
move_numeric:
    call get_from_source
move_digit:
    C.zone := positive_zone; goto write_and_move

% Copy a character as it is.
move_character:
    call get_from_source
write_and_move:
    call put_at_destination
move_both:
    K := 1; if E.one_pointer goto move_destination_only else call move_source
move_destination_only:
    K := 1; call move_destination
    goto count_character

% Write the first given character if the float flag is off, and the second if it is on.
insert_conditionally:
    C := A.second_given; call find_flags
    if Z.float_flag goto insert_character
    C := A.first_given
insert_character:
    call put_at_destination
    goto move_destination_only

% These two move a pointer by K characters, and end the micro-operator.
skip_source:
    call move_source
    goto end_micro_operator

skip_destination:
    call move_destination
    goto end_micro_operator

% If no digit was significant, the sign has yet to be written.
end_float:
    call find_flags
    if not Z.float_flag goto write_sign
reset_float:
    C := 0; call set_float
    goto end_micro_operator

% Write the first given character if the sign flag is on, and otherwise the second.
insert_sign:
    call require_zones
write_sign:
    C := A.first_given; if Z.sign_flag goto write_one
    C := A.second_given
write_one:
    call put_at_destination
pass_one:
    K := 1; goto skip_destination

% Mark the digit at the destination as negative, as a punched card did with an extra hole.
insert_overpunch:
    call require_zones
    if not Z.sign_flag goto pass_one
    Z := M[E.edit_destination]; call character_at
    C.zone := negative_zone; goto write_one

% Fault unless the characters have eight bits. Out: Z = the flags.
require_zones:
    Z := M[E.edit_destination]; if Z.four_bit goto invalid_operand else goto find_flags

% Make the float flag bit 0 of C.
set_float:
    call find_flags
    Z.float_flag := C
    M[W] := Z; return

% Out: C = the character at the source, which does not move. If the source is an operand and not a
% pointer, its characters have the same size as the destination's.
get_from_source:
    Z := M[E.address]; if Z.tag != operand goto character_at
    C := Z.[47:8]; U := M[E.edit_destination]; if not U.four_bit return
    C := Z.first_digit; return

% In: Z = a pointer. Out: C = the character there.
character_at:
    call open_pointer
    call next_character
    C := Z.character; return

% Write C at the destination, which does not move.
put_at_destination:
    Z := M[E.edit_destination]; call open_pointer
    B := V; goto write_character

% An operand's characters move by rotation, which goes only to the left. Adding this large multiple of 48 to a negative
% number of bits makes it positive, and the rotation the same.
constant whole_turns = 0x300000000000

% Move the source by K characters. Out: K = 0.
move_source:
    Z := M[E.address]; if Z.tag = operand goto .rotate else call move_pointer
.store:
    M[E.address] := Z; K := 0; return
.rotate:
    K := K << 2; U := M[E.edit_destination]; if U.four_bit goto .bits
    K := K + K
.bits:
    K := K + whole_turns
    Z := Z rotated K; goto .store

% Move the destination by K characters. Out: K = 0.
move_destination:
    Z := M[E.edit_destination]; call move_pointer
    M[E.edit_destination] := Z; K := 0; return
