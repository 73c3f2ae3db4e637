% Arithmetic that keeps integers and reals apart, as Scheme's does.
%
% ADD lets an integer that outgrows a word become a real, and cannot tell 2.0 from 2. Here a real has `inexact` set, and
% any result that a real goes into is real. A result of two integers is an integer or a fault. The relational operators
% take no notice of that bit, so they serve as they are.

private operator XADD (b, a -> sum)
    "Takes two numbers and leaves their sum, which is exact if they both are."
    if FULL != both call fill_ab
    T := A or B; if T.above_mantissa goto exact_sum
    B := B + A; AROF := 0; if not B.above_mantissa done else goto integer_overflow

private operator XSUB (b, a -> difference)
    "Takes two numbers and leaves their difference, which is exact if they both are."
    if FULL != both call fill_ab
    T := A or B; C := 1; if T.above_mantissa goto exact_sum
    B := B - A; AROF := 0; if B >= 0 done
    B := 0 - B
    B.sign := 1; done

% The sum or difference of any two numbers, and the end of the operator. In: T = A or B; C = 1 to subtract.
exact_sum:
    if T.tag = operand call signed_sum else goto no_number
    W := T.negative; T := T signed T.negative
    K := A or B; if K.inexact goto deliver_real

% In: T = the magnitude, W = the sign. Replaces the two operands by the result, and ends the operator.
deliver_integer:
    if T.above_mantissa goto integer_overflow
    B := T; AROF := 0; if not T done
    B.sign := W; done

private operator XMUL (b, a -> product)
    "Takes two numbers and leaves their product, which is exact if they both are."
    if FULL != both call fill_ab
    T := A or B; if T.tag != operand goto no_number
    W := A.sign xor B.sign; if T.inexact goto .real
    T := B.mantissa high A.mantissa; if T goto integer_overflow
    T := B.mantissa * A.mantissa; goto deliver_integer
.real:
    call normalise_both
    V := V scaled 7                                     % seven guard digits, as in MULT
    E := E + Z
    E := E + 6
    T := U high V; goto deliver_real

private operator XDIV (b, a -> quotient)
    "Takes two numbers and leaves their quotient, as an inexact real."
    if FULL != both call fill_ab
    T := A or B; if T.tag = operand call prepare_division else goto no_number
    E := E - Z; K := 14
    E := E - K; call long_division

% The same as `deliver`, but a short mantissa is first given all 13 digits, so that equal reals are the same word.
% A result that is too small becomes zero.
deliver_real:
    K := zeros T; W.wants_inexact := 1; if K <= 0 goto round
    T := T scaled K; if not T goto inexact_zero
    E := E - K; goto pack_single
inexact_zero:
    B := [47:1]; AROF := 0; done

private operator XQUO (integer b, integer a -> integer quotient)
    "Takes two exact integers and leaves their quotient, cut toward zero."
    call two_integers
    W := A.sign xor B.sign
    T := B.mantissa / A.mantissa; goto deliver_integer

private operator XREM (integer b, integer a -> integer remainder)
    "Takes two exact integers and leaves what XQUO would leave over, with the sign of the dividend."
    call two_integers
    T := B.mantissa mod A.mantissa; W := B.sign; goto deliver_integer

private operator XMOD (integer b, integer a -> integer remainder)
    "Takes two exact integers and leaves the remainder that has the sign of the divisor."
    call two_integers
    T := B.mantissa mod A.mantissa; W := A.sign; if W = B.sign goto deliver_integer
    if not T goto deliver_integer
    T := A.mantissa - T; goto deliver_integer

% Out: A and B are exact integers, and A is not zero.
two_integers:
    if FULL != both call fill_ab
    U := B; if B.[50:4] goto bad_index
    U := A; if A.[50:4] goto bad_index
    if A.mantissa return else goto divide_by_zero

% Report whichever of A and B is not a number.
no_number:
    K := not_a_number; U := B; if B.tag != operand goto misuse
    U := A; goto misuse
