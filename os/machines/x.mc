% The X machine in microcode. x.alg says what its instructions do, and declares it as `xonhost`.
%
% Each is an operator, whose operands are on the stack as references. The accumulator is the item beneath them.

operator take (x ->)
    "Makes x the accumulator."
    call fetch_operand
    B := A; AROF := 0; done

operator put (x ->)
    "Assigns the accumulator to x."
    goto STON

operator plus (x ->)
    "Adds x to the accumulator."
    call fetch_operand
    U := 0; goto ADD

operator minus (x ->)
    "Subtracts x from the accumulator."
    call fetch_operand
    U := 0; goto SUBT

operator times (x ->)
    "Multiplies the accumulator by x."
    call fetch_operand
    U := 0; goto MULT

operator jump (word l ->)
    "Goes to l."
    if FULL != both call fill_ab
    U := A; if U.tag = reference call chase
    if U.kind = procedure goto run_thunk
    U := A; K := D[LL].address; call set_counter
    AROF := 0; done

operator ifzero (word l ->)
    "Goes to l if the accumulator is zero."
    if FULL != both call fill_ab
    if not B.mantissa goto jump
    AROF := 0; done

operator ifless (word l ->)
    "Goes to l if the accumulator is less than zero."
    if FULL != both call fill_ab
    if not B.sign goto .not_taken
    if B.mantissa goto jump
.not_taken:
    AROF := 0; done

% The mark goes where the accumulator is, so that is where the result will be left.
operator call1 (word p, word a ->)
    "Calls p with one parameter, and makes its result the accumulator."
    K := 2; goto call_procedure

operator call2 (word p, word a, word b ->)
    "Calls p with two parameters, and makes its result the accumulator."
    K := 3
call_procedure:
    W := control_word; T := S - F; if FULL != neither call empty_ab
    K := S - K; if T >= longest_link goto link_too_long
    W.df := K - F; F := K
    M[F] := W; goto ENTR

% Out: A = the value of the operand, B = the accumulator, and of the scratch registers only U is not zero.
fetch_operand:
    if FULL != both call fill_ab
    U := A; if U.tag = reference call chase
    if U.kind = procedure goto run_thunk
    if U.tag != operand call element_value
    A := U; T := 0; V := 0
    W := 0; Z := 0; return

% The instruction runs again, on whatever the thunk gives in the operand's place.
run_thunk:
    AROF := 0; goto enter_for_reference
