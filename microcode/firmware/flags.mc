% The four flags: sign, float, true/false and overflow.
%
% The B6700 had them in flip-flops, which it saved in each RCW. Here they stay in the RCW of the running frame. So each
% procedure starts with all four off, and neither a call nor an interrupt can disturb them.

private operator SXSN (x -> x)
    "Copies the sign of a single to the sign flag."
    if not AROF call fill_a
    if A.tag = operand call find_flags else goto invalid_operand
    Z.sign_flag := A.sign
    M[W] := Z; done

private operator RTFF (-> boolean flag)
    "Pushes the true/false flag: what the last comparison of characters gave, or whether the last scan used up its count."
    if AROF call empty_a
    call find_flags
    A := Z.true_flag; AROF := 1; done

private operator ROFF (-> boolean flag)
    "Pushes the overflow flag, which SCRF sets if it loses digits, and turns it off."
    if AROF call empty_a
    call find_flags
    A := Z.overflow_flag; AROF := 1; Z.overflow_flag := 0
    M[W] := Z; done

% Make the true/false flag bit 0 of B. Destroys W and Z.
set_true_flag:
    call find_flags
    Z.true_flag := B
    M[W] := Z; return

% Out: Z = the running frame's RCW, and W = its address.
find_flags:
    Z := M[D[LL].address + 1]; W := D[LL].address + 1; if Z.tag = control return else goto sequence_error
