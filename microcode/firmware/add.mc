% Addition and subtraction.
%
% An operand is sign, mantissa and a power of eight, with the point at the right of the mantissa. An integer is
% simply an operand whose exponent is zero, so there is one ADD for both, and a sum too large to be an integer
% becomes a real.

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
    U := B.mantissa signed B.sign; if T.exponent goto .order
    V := A.mantissa signed W
    T := U + V; return
.order:                                                 % let U be the one with the larger exponent, by K
    E := B.exponent signed B.exponent_sign; U := B; V := A
    Z := A.exponent signed A.exponent_sign; V.sign := W
    K := E - Z; if K >= 0 goto .align
    K := 0 - K; U := V; V := U
    E := Z
.align:                                                 % moving U left loses nothing, so do that as far as it goes
    Z := zeros U.mantissa; if not U.mantissa goto .sum
    Z := Z + 7; if Z < K goto .far_apart                % the adder has seven digits more than a mantissa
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
