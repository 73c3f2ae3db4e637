% Arithmetic in double precision. The ordinary operators come here when either operand is not a single.
%
% Every result is the exact one, rounded to 26 octal digits. See double.mc for how a number is spread over registers.

operator MULX (b, a -> double product)
    "Takes the top two operands and leaves their product as a double, which for two singles is exact."

% This is long multiplication in base 8 to the 13, in which T.U and C.W each have two figures. `*` and `high` give the
% low and high figures of one product. K adds up one column at a time, from the right.
multiply_doubles:
    call take_two
    Z := Z + E; U := U.second_mantissa; W := W.second_mantissa
    Z := Z + 13
    V.sign := V.sign xor V.other_sign
    K := U high W                                       % the last column matters only for what it carries
    E := T * W
    K := K + E.mantissa
    E := U * C
    K := K + E.mantissa

    E := T high W; A := K.[38:21]                       % of the third column, keep the guards
    K := K.above_mantissa + E
    E := U high C
    K := K + E
    E := T * C
    K := K + E.mantissa

    T := T high C; U.[63:43] := K.mantissa; U.guards := A
    T := T + K.above_mantissa; goto deliver_double

% End the operator with the sum of the top two operands, as a double. In: C = 1 to subtract.
add_doubles:
    call spread_sum
    goto deliver_double

% Replace the top two operands by two plain numbers that compare as they do. In: C = 1.
compare_doubles:
    call spread_sum
    B := T signed V.sign; A := 0; AROF := 1; BROF := 1; return

% Take the top two operands, and leave their sum spread and normalised. In: C = 1 to negate the top one first.
spread_sum:
    V.just_under := C; call take_two
    V.other_sign := V.other_sign xor V.just_under
    K := Z - E; if K goto .order
    K := T - C; if K goto .order
    K := U - W
.order:                                                 % let the other number be the larger, so no result is negative
    V.just_under := V.sign xor V.other_sign; if K <= 0 goto .align
    T := C; C := T; V.other_sign := V.sign
    U := W; W := U
    Z := E; E := Z
.align:                                                 % V.just_under now says that the smaller is subtracted
    K := E - Z; Z := E; V.sign := V.other_sign; if T call shift_spread else goto .add
    U := U + V.just_under
.add:
    T := T signed V.just_under
    U := U signed V.just_under
    T := C + T
    U := W + U
    K := U.carry signed U.negative
    T := T + K; U := U.guarded; goto normalise_spread

% DIVD, IDIV and RDIV come to these three.
divide_doubles:
    call take_two
    Z := Z - E; K := 27; if not C goto divide_by_zero   % enough for 26 digits and a guard
    Z := Z - 7; call divide_spread
leave_quotient:
    V.sign := V.sign xor V.other_sign; T := A; U := B; goto deliver_double

quotient_of_doubles:
    call divide_whole
    Z := 20; goto leave_quotient

remainder_of_doubles:
    call divide_whole
    goto deliver_double

% Take the top two operands. Out: A and B = the whole part of their quotient, and the spread number is the remainder.
divide_whole:
    call take_two
    K := Z - E; if not C goto divide_by_zero
    A := 0; B := 0; if K < 0 return
    Z := E; if K > 26 goto integer_overflow else call divide_spread
    if A.[63:46] goto integer_overflow else return      % more than 26 digits

% Divide T.U by C.W, finding each digit by repeated subtraction. In: K = how many digits to find after the first.
% Out: the last 20 digits of the quotient are in B and the rest in A; T.U = the remainder.
divide_spread:
    A := 0; B := 0
.try:
    if T > C goto .subtract
    if T < C goto .next_digit
    if U < W goto .next_digit
.subtract:
    U := U - W
    T := T - C
    T := T - U.negative; U := U.guarded
    B := B + 1; goto .try
.next_digit:
    K := K - 1; if K < 0 return
    T.[63:61] := T; T.[2:3] := U.[59:3]; U.guarded := U scaled 1
    A.[63:61] := A; A.[2:3] := B.[59:3]; B.guarded := B scaled 1; goto .try

% Take the top two operands off the stack, and spread both.
% Out: the lower is in T, U, Z and V.sign, and the top one likewise in C, W, E and V.other_sign.
take_two:
    call take_number
    C := T; W := U; E := Z
    V.other_sign := V.sign; goto take_number
