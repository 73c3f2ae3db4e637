% Entering the boss machine again, which gives an encapsulated copy of it.
%
% The host does the work. The write to the port does not end until the inner machine has trapped, and by then the
% record says why. So to its monitor, a whole stretch of the inner machine's life is one slow operator.

private operator RUNM (integer record ->)
    "Runs the encapsulated machine whose record is at this address, until it traps. Only the MCP's code may."
    if PDR >= first_program_segment goto privileged_operator
    if FULL != only_b call top_in_b
    C := B; if C.above_mantissa call make_integer
    port[machine_port] := C; BROF := 0; done
