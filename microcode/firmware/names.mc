% Fields and constants that let one test stand for several. The fields of each kind of word are predefined.

% FULL is AROF and BROF together.
constant neither = 0b00
constant only_b = 0b01
constant only_a = 0b10
constant both = 0b11

% Zero exactly when a word is a non-negative integer, or a 64-bit result fits a mantissa.
field above_mantissa = [63:25]
% The sign of a 64-bit result, which is in two's complement.
field negative = [63:1]
% An operand's exponent with its sign.
field scale = [45:7]
% The bit of a Boolean that counts.
field truth = [0:1]
% Set in an odd tag.
field protected = [48:1]
% An environment pointer with the address of its frame, as a display register holds them.
field frame = [45:46]
% Control state and lexical level together.
field standing = [19:6]

% The tag with the two bits under it.
field kind = [50:5]
constant irw = 0b00100
constant sirw = 0b00101
constant waiting_mscw = 0b01100
constant entered_mscw = 0b01101
constant object = 0b11010
constant procedure = 0b11100

% The tag with the bit under it, which is `present` in a descriptor and `owns` in an RCW.
field residence = [50:4]
constant plain_rcw = 0b0110
constant present_code = 0b0111
constant present_data = 0b1011

% The tag with the present, copy, indexed and paged bits.
field form = [50:7]
constant present_row = 0b1011100
constant present_element = 0b1011110

% The first two bits of a size, which strings and pointers share.
field family = [42:2]
constant textual = 0b10

% Beside the sign of a double that is being worked on: that of a second one, and a request to `shift_spread`.
field other_sign = [47:1]
field just_under = [48:1]

% Half of a double zero.
constant double_word = 0x2000000000000
% An MSCW, RCW or TOSCW with nothing filled in.
constant control_word = 0x3000000000000
