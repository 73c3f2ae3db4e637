% Keeping the display true.
%
% D[LL] points at the running frame, and each register below it at the static parent of the one above. Most calls
% and returns stay among neighbours, so the update stops as soon as it meets a register that is right already.

% Carry on in the newest entered frame, passing the marks of calls that are still collecting their parameters.
% In: V = F; LL = that frame's level; E = the level being left.
resume_frame:
    W := M[V]; if W.kind != entered_mscw goto .pass
.found:
    D[LL].displacement := V - BOSR; D[LL].stack := SNR; D[LL].address := V; if W.ll = LL goto update_display
    goto sequence_error
.pass:
    V := V - W.df; if W.kind != waiting_mscw goto .wants_double
.next:
    if W.df goto resume_frame else goto stack_underflow
.wants_double:
    if W.tag != control goto sequence_error
    if not W.entered goto .next
    V := V + W.df; goto .found

% Make the registers below D[LL] follow the static chain, and end the operator.
% In: W = the MSCW of the running frame; E = the level being left.
update_display:
    K := LL - 1; V.environment := W.environment; if K > E goto .replace     % above E, a match may be a dead frame's
.compare:
    if D[K].environment = V.environment goto load_segment   % the same frame, so the same chain below it
.replace:
    V.address := BOSR + V.displacement; if V.stack != SNR call locate       % the link may lead into another stack
    W := M[V.address]; if W.ll != K goto sequence_error
    D[K] := V.frame; V.environment := W.environment; if W.tag != control goto sequence_error
    K := K - 1; if K > E goto .replace else goto .compare

% Find the code that P names, and end the operator. The MCP may have moved it since this task last ran it.
load_segment:
    PBR := M[SEGMENTS + PDR]; if PBR.residence = present_code done
    U := PBR; START := P; if PBR.tag != control goto sequence_error     % the move is made, and must not be made twice
    U.address := SEGMENTS + PDR; U.copy := 1; goto presence
