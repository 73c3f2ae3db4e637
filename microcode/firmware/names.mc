% Fields and constants that let one test stand for several. The fields of each kind of word are predefined.
%
% A microword can make only one test. But a word's tag and its flags lie side by side, so one wider field can cover
% them all. For example, `U.kind = procedure` says at once that U has tag 7, is not a label, and is not microcode.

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
% The lowest bit of the tag. An ordinary store may not overwrite a word that has it set.
field protected = [48:1]
% An environment pointer with the address of its frame, as a display register holds them.
field frame = [45:46]
% Control state and lexical level together, as P and a TOSCW hold them.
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

% The first two bits of a descriptor's size. They are `textual` in a string or a pointer, and in nothing else.
field family = [42:2]
constant textual = 0b10

% Arithmetic on doubles keeps a sign in V.sign, and two more bits beside it. See double.mc.
% The sign of the other operand.
field other_sign = [47:1]
% Asks `shift_spread` to take one from the last guard digit before it shifts.
field just_under = [48:1]

% DF has 14 bits, so a new mark can lead back only so far. Whatever pushes one first checks S - F against this.
constant longest_link = 16376

% Half of a double zero.
constant double_word = 0x2000000000000
% An MSCW, RCW or TOSCW with nothing filled in.
constant control_word = 0x3000000000000
