% Addition and subtraction.
%
% An operand is sign, mantissa and a power of eight, with the point at the right of the mantissa. An integer is
% simply an operand whose exponent is zero, so there is one ADD for both, and a sum too large to be an integer
% becomes a real.

field above_seven = [63:61]

operator ADD (b, a -> sum)
    "Takes the top two operands and leaves their sum."
    if FULL != both call fill_ab
    T := A or B; if T.above_mantissa goto add_any
    B := B + A; AROF := 0; if not B.above_mantissa done
    T := B; goto round

operator SUBT (b, a -> difference)
    "Takes the top two operands and leaves their difference."
    if FULL != both call fill_ab
    T := A or B; C := 1; if T.above_mantissa goto add_any
    B := B - A; AROF := 0; if B >= 0 done
    B := 0 - B
    B.sign := 1; done

operator CHSN (x -> negated)
    "Changes the sign of the top operand."
    if FULL != only_b call top_in_b
    if B.tag != operand goto .double
    B.sign := B.sign xor 1; done
.double:
    T := M[S]; if B.tag != double goto invalid_operand
    T.sign := T.sign xor 1; if T.tag != double goto invalid_operand
    M[S] := T; done

% In: T = A or B; C = 1 to subtract.
add_any:
    if T.tag = operand call signed_sum else goto add_doubles
    W := T.negative; T := T signed T.negative; if T goto round
    B := 0; AROF := 0; done

% Add two singles of any sign and size.
% In:  B and A; T = A or B; C = 1 to negate A first.
% Out: T times 8 to the E, with T in two's complement. It is exact, or has enough digits to round as if it were.
signed_sum:
    W := A.sign xor C
    U := B.mantissa signed B.sign
    V := A.mantissa signed W; if T.scale goto .align
    T := U + V; return
.align:                                                 % bring both to the smaller exponent, by moving one left
    K := B.exponent signed B.exponent_sign
    Z := A.exponent signed A.exponent_sign
    E := K min Z
    K := K - E
    Z := Z - E
    T := K or Z; if T.above_seven goto .distant         % the adder has seven digits more than a mantissa
    U := U scaled K
    V := V scaled Z
    T := U + V; return

% Let U be the operand whose exponent is larger, by K. It may still have room to move, if it has leading zeros.
.distant:
    E := E + T; U := B; V := A
    V.sign := W; K := T; if not Z goto .room
    U := V; V := U
.room:
    Z := zeros U.mantissa; if not U.mantissa goto .sum
    Z := Z + 7; if Z < K goto .far_apart
.sum:
    T := U.mantissa scaled K
    E := E - K
    T := T signed U.sign
    V := V.mantissa signed V.sign
    T := T + V; return

% V must move right, and lose digits. If it is being subtracted, round it up, or a difference just below a tie would
% look like one.
.far_apart:
    C := Z - K; K := Z; if not V.mantissa goto .sum
    W := U.sign xor V.sign
    Z := V.mantissa - W
    Z := Z scaled C
    V.mantissa := Z + W; goto .sum
