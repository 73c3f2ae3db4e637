% Double precision: taking numbers apart, putting them together, and changing their precision.
%
% A double is two words, both tagged as such. The first is laid out like a single. The second has nine more bits of
% exponent, and 13 more digits that lie to the right of the point. On the stack a double fills two places, the second
% word on top, so stack adjustment moves its halves like any other words.
%
% A spread number is one that has been taken apart to be worked on. T has its 13 octal digits before the point, U has
% 20 after the point, Z has the power of eight, and V.sign has the sign. So its magnitude is T.U times 8 to the Z.
% A double keeps only 13 digits of U. The other seven are guard digits, which are there to decide the rounding.

% The parts of U.
field guarded = [59:60]                                 % all 20 digits
field second_mantissa = [59:39]                         % the 13 that go in the second word
field guards = [20:21]                                  % the other seven
field carry = [60:1]                                    % what a sum carries out of U, into T
% Half a unit in the last place that a double keeps.
constant half = 0x100000
% The exponent of a spread zero, which is below every other.
constant lowest = -0x100000

operator SNGL (double x -> single)
    "Rounds a double to a single, and leaves a single as it is."
    if FULL != only_b call top_in_b
    if B.tag = operand done else call take_number
    call round_to_single

% End the operator with the single in U. In: A and B are empty.
leave_single:
    B := U; BROF := 1; done

operator SNGT (double x -> single)
    "Cuts a double toward zero to a single, and leaves a single as it is."
    if FULL != only_b call top_in_b
    if B.tag = operand done else call take_number
    call cut_to_single
    goto leave_single

operator XTND (x -> double extended)
    "Extends a single to a double, and leaves a double as it is."
    if FULL != only_b call top_in_b
    if B.tag = double done
    if B.tag != operand goto invalid_operand
    B.tag := double; A := double_word; AROF := 1; done

operator JOIN (first, second -> double joined)
    "Makes a double whose two words have the bits of two singles."
    if FULL != both call fill_ab
    T := A or B; if T.tag != operand goto invalid_operand
    B.tag := double; A.tag := double; done

private operator SPLT (x -> first, second)
    "Makes two singles from the two words of a double, or follows a single with zero."
    if not AROF call fill_a
    if A.tag = operand goto ZERO
    if A.tag != double goto invalid_operand
    if not BROF call pop_b
    if B.tag != double goto invalid_operand
    B.tag := operand; A.tag := operand; done

operator NTGD (double x -> double n)
    "Rounds the top operand like NTGR, to a double integer, whose exponent is 13."
    if FULL != only_b call top_in_b
    E := double; call take_number
    call round_to_integer

% End the operator with the integer T times 8 to the 13, plus U. In: E = the tag that it is to have; B is empty.
leave_integer:
    K := T or U; if K goto .signed
    V.sign := 0
.signed:
    if E = operand call single_integer else goto .double
    goto leave_single
.double:
    U := U scaled 7; Z := 13; goto pack_double

% NTGR and NTIA come here when B is not a single.
round_double:
    call take_number
    call round_to_integer
    goto leave_integer
cut_double:
    call take_number
    call cut_to_integer
    goto leave_integer

% Take a single or a double off the stack, and spread it. Destroys K and V.mantissa.
take_number:
    if not AROF call fill_a
    T := A; U := 0; if A.tag = operand goto .taken
    if A.tag != double goto invalid_operand
    U := A; AROF := 0; call fill_a
    T := A; if A.tag != double goto invalid_operand
.taken:
    AROF := 0

% Spread the double whose words are T and U.
spread:
    Z.[63:58] := U.high_exponent; Z.[5:6] := T.exponent; V.sign := T.sign
    Z := Z signed T.exponent_sign; T := T.mantissa
    U := U.mantissa scaled 7

% Move the digits of a spread number until T has exactly 13. In: it has at most 14.
normalise_spread:
    K := zeros T; if not T goto .none
    Z := Z - K; if K < 0 goto .fourteen
    T := T scaled K
    K := K - 20
    V.mantissa := U scaled K                            % the digits that cross the point
    T := T + V.mantissa
    K := K + 20
    U.guarded := U scaled K; return
.fourteen:
    U.[59:3] := T; U.[56:57] := U.[59:57]; T := T.[41:39]; return
.none:
    Z := Z - 13; if not U goto .zero
    T := U.second_mantissa; U := U.guards scaled 13; goto normalise_spread
.zero:
    V.sign := 0; Z := lowest; return

% Normalise a spread number, round it to 26 digits, and end the operator with it. In: A and B are empty.
deliver_double:
    call normalise_spread
    U := U + half; if T goto .round
    Z := 0; goto pack_double
.round:
    T := T + U.carry; if not T.above_mantissa goto pack_double
    Z := Z + 1; T := T.[39:37]                          % rounding carried into a new digit

% End the operator with the spread number as a double, dropping its guard digits.
pack_double:
    K := Z signed Z.negative; if K > 0x7FFF call beyond_range
    B := T or double_word
    A := U.second_mantissa or double_word; B.sign := V.sign; B.exponent_sign := Z.negative
    B.exponent := K; A.high_exponent := K.[14:9]; AROF := 1; BROF := 1; done

% In: a normalised spread number. Out: U = it as a single. Destroys K, T and Z.
round_to_single:
    T := T + U.[59:1]; if not T.above_mantissa goto cut_to_single
    Z := Z + 1; T := T.[39:37]

% The same, but toward zero.
cut_to_single:
    U := T; if not T return
    K := Z signed Z.negative; if K > 63 goto beyond_range
    U.sign := V.sign; U.exponent_sign := Z.negative; U.exponent := K; return

% The exponent does not fit. If the number is too large, fault. If it is too small, make it zero here: the operands
% have been taken off the stack, so the MCP could not run the operator again, as it does when singles underflow.
beyond_range:
    T := 0; U := 0; K := 0; if Z >= 0 goto exponent_overflow
    Z := 0; V.sign := 0; return

% In:  a normalised spread number; A is empty.
% Out: the magnitude of the integer is T times 8 to the 13, plus U. Destroys A and K.
round_to_integer:
    K := 13 - Z; V.just_under := V.sign; if K < 0 goto integer_overflow else call shift_spread
    U := U + half                                       % below zero, a tie was made to fall just short
    T := T + U.carry; U := U.second_mantissa; return

% The same, but toward zero.
cut_to_integer:
    K := 13 - Z; V.just_under := 0; if K < 0 goto integer_overflow else call shift_spread
    U := U.second_mantissa; return

% In: an integer as above. Out: U = it as a single.
single_integer:
    if T goto integer_overflow
    if not U return
    U.sign := V.sign; return

% Move the digits of a spread number K places right, and drop those that fall off. If V.just_under is set, first take
% one from the last guard. Destroys A and K.
shift_spread:
    U := U - V.just_under
    T := T - U.negative; U := U.guarded
    A := 20 - K
    A := T scaled A                                     % the digits that cross the point
    K := 0 - K
    T := T scaled K
    U := U scaled K
    U := U + A.guarded; return

% Finish reading a double from memory. In: U = the word at address W, which is not a single. Out: as `as_wanted`.
stored_double:
    if U.tag != double goto wrong_word
    T := M[W + 1]; if T.tag != double goto invalid_operand

% Code that expects one word must never be given two, so a double is rounded unless it was asked for.
% In:  U and T = its words; E = 1 if it is wanted whole.
% Out: if so, its words are U and A; if not, U = a single. Destroys K, T, V and Z.
as_wanted:
    if E goto .whole
    T := U; U := T; call spread
    goto round_to_single
.whole:
    A := T; return
