% Multiplication and division.

operator MULT (b, a -> product)
    "Takes the top two operands and leaves their product."
    if FULL != both call fill_ab
    T := A or B; if T.[50:20] goto .any                 % two integers of 31 bits cannot overflow the multiplier
    B := B * A; AROF := 0; if not B.above_mantissa done
    T := B; goto round
.any:
    W := A.sign xor B.sign; if T.tag != operand goto multiply_doubles
    if T.exponent goto multiply_reals
    T := B.mantissa high A.mantissa; if T goto multiply_reals
    T := B.mantissa * A.mantissa; goto deliver
multiply_reals:
    E := B.exponent signed B.exponent_sign
    Z := A.exponent signed A.exponent_sign
    V := A.mantissa scaled 7                            % seven guard digits, less the 13 that `high` drops
    T := B.mantissa high V; if not T.above_mantissa goto .short
    E := E + Z
    E := E + 6; goto round
.short:                                                 % leading zeros have left no digit to round by
    call normalise_both
    V := V scaled 7
    E := E + Z
    E := E + 6
    T := U high V; if T goto round else goto deliver

operator DIVD (b, a -> quotient)
    "Takes the top two operands and leaves their quotient, as a real."
    if FULL != both call fill_ab
    T := A or B; if T.tag = operand call prepare_division else goto divide_doubles
    E := E - Z; K := 14                                 % enough for 13 digits and a guard
    E := E - K; call long_division
    goto deliver

operator IDIV (b, a -> integer quotient)
    "Takes the top two operands and leaves their quotient, cut toward zero to an integer."
    if FULL != both call fill_ab
    T := A or B; if T.above_mantissa goto .any
    T := B / A; if not A goto divide_by_zero
    B := T; AROF := 0; done
.any:
    if T.tag = operand call integer_division else goto quotient_of_doubles
    E := 0; goto deliver

operator RDIV (b, a -> remainder)
    "Takes the top two operands and leaves what IDIV would leave over, with the sign of the dividend."
    if FULL != both call fill_ab
    T := A or B; if T.above_mantissa goto .any
    T := B mod A; if not A goto divide_by_zero
    B := T; AROF := 0; done
.any:
    if T.tag = operand call integer_division else goto remainder_of_doubles
    T := U; W := B.sign; if not U goto deliver
    K := A or B; if not K.exponent goto .integers
    K := E + 63; if K >= 0 goto deliver
    T := T scaled K; E := -63; goto deliver             % normalising added only zeros, so this is exact
.integers:
    T := T scaled E; E := 0; goto deliver

% Out: T = the magnitude of B div A, W = its sign; U times 8 to the E is the magnitude of the remainder.
integer_division:
    call prepare_division
    K := E - Z; T := 0; if not U return
    if K < 0 return                                     % both are normalised, so B is the smaller
    if K > 13 goto integer_overflow
    E := Z; call long_division
    if T.above_mantissa goto integer_overflow else return

% Out: as normalise_both, and W = the sign of the quotient.
prepare_division:
    W := A.sign xor B.sign; if not A.mantissa goto divide_by_zero

% Out: B's magnitude is U times 8 to the E, and A's is V times 8 to the Z. U and V have 13 digits, or are zero.
normalise_both:
    K := zeros B.mantissa
    U := B.mantissa scaled K
    E := B.exponent signed B.exponent_sign
    E := E - K
    K := zeros A.mantissa
    V := A.mantissa scaled K
    Z := A.exponent signed A.exponent_sign
    Z := Z - K; return

% Divide U times 8 to the K by V, for K up to 14. The dividend would not fit a register, so bring its digits down
% in two halves, as on paper. Out: T = the quotient, U = the remainder.
long_division:
    U := U scaled K.[4:4]                               % half of K
    T := U / V
    U := U mod V
    K := K - K.[4:4]
    U := U scaled K
    T := T scaled K
    C := U / V
    U := U mod V
    T := T + C; return
