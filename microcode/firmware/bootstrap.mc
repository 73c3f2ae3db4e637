% Halt/load: from an empty memory to the first operator of the MCP.
%
% The system pack is an image of low memory. Its first word is a label, which gives the length of the image and
% the top of the level 0 frame. That frame starts at word 1 of the trunk, the stack on which the whole system stands.

halt_load:
    K := system_pack * ports_per_unit
    T.length := 1; call read_pack
    T := M[0]; call read_pack
    S := T.address; F := 1; M[0] := 0                   % a running stack has no TOSCW
    D0.displacement := 1; D0.address := 1
    U := M[D0.address + segment_table_cell]
    SEGMENTS := U.address; U := M[D0.address + trunk_cell]
    LOSR := U.length; U := M[D0.address + mcp_cell]; V := D0

    % The MCP is a procedure of level 0 like any other, so just call it.
    W := control_word; S := S + 1; goto accidental_entry

% Read the first T.length words of the pack into memory. In: K = the pack's first port.
read_pack:
    port[K + count_port] := T.length
    port[K + command_port] := read
    sleep
    U := port[interrupt_port]; return
