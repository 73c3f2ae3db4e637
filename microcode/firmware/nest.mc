% Nests of interpreters: the operations that every interpreter needs, which Manthey's section 3.3 calls "god-given".
%
% A guest procedure has a frame like any other. Its prologue ends in NEST, which enters an interpreter with an ip
% record for its parameters (his figure 12). If that interpreter is a guest too, its own prologue ends in NEST, and so
% on down to one that the host can run. So the lowest interpreter is the first to start, and control rises from there.
%
% Guest code is couples, like all code. One of level 31 begins an instruction, and indexes the OPTABLE. Those up to the
% next are its operands, and name cells in the guest's environment. Since the code itself says which is which, no
% interpreter can mistake one for the other, and these operators need no privilege.

constant program_counter = 0b011001                     % tag 3, in a form that no MSCW or RCW has
field counter_kind = [50:6]
constant microcoded_operator = 0b11101

private operator NEST couple machine, target code (->)
    "Runs the guest code at the target on a machine: builds an ip record, and enters the interpreter."
    T := syllable; if FULL != neither call empty_ab
    U.tag := reference; U.couple := T; call chase
    T := P; K := S + 1; if U.kind != procedure goto invalid_operand
    T.position := syllable; T.counter_kind := program_counter
    M[K + ip_counter] := T; C.environment := D[LL].environment; C.kind := irw
    C.stuffed := 1; Z := D[LL].address; M[K + ip_static] := 0
    M[K + ip_program] := C; C.displacement := K - BOSR; C.offset := ip_counter
    M[K + ip_interpreter] := C; T := S - F; if T >= longest_link goto link_too_long
    M[K + ip_optable] := 0
    M[K + ip_added] := 0
    M[K + ip_instruction] := 0
    T := M[Z + ip_counter]; if T.counter_kind != program_counter goto .older
    M[Z + ip_static] := C                               % the guest is an interpreter, and this record carries its own
    M[Z + ip_dynamic] := C
.older:                                                 % find the foot of the nest that was running
    W := M[Z]; T := 0; if not W.df goto .link
    Z := Z - W.df
    T := M[Z + ip_counter]; if T.counter_kind != program_counter goto .older
    T := M[Z + ip_static]; if T goto .older
    T := M[Z + ip_interpreter]
.link:
    M[K + ip_dynamic] := T; W := control_word; S := K + ip_instruction
    W.df := K - F; F := K; goto enter

private operator OPTB couple first, number entries (->)
    "Gives the running interpreter its OPTABLE: so many cells, from the first."
    T := syllable; U.tag := reference; U.stuffed := 1
    U.entries := syllable; U.environment := D[T.level].environment; U.offset := T.offset
    M[D[LL].address + ip_optable] := U; done

private operator STEP (word pc -> boolean stepped)
    "Calls the OPTABLE's procedure for a guest's next instruction, with its operands; leaves false if there is none."
    if FULL != only_b call top_in_b
    U := B; call find_record
    call decode
    B := 0; if not U done
    M[S + 1] := 1; S := S + 1; BROF := 0                % the instruction's EXIT will uncover the result
call_instruction:
    W := control_word; T := S - F; S := S + 1; if T >= longest_link goto link_too_long
    W.df := S - F; F := S
    M[F] := W
    M[S + 1] := U; S := S + 1; call push_operands
    goto ENTR

% An interpreter whose instructions are microcode is just these two in a loop. Each instruction is then an operator to
% the host, with its operands on the stack, and may be interrupted and run again like any other.
private operator FTCH target ended (->)
    "Pushes the operands of the guest's next instruction, or branches if there is none."
    if FULL != neither call empty_ab
    K := D[LL].address; call decode
    C := U; if U call chase else goto BRUN
    if U.kind != procedure call push_operands else goto .added
    T := syllable; done
.added:                                                 % a guest's block has added a procedure, which returns to here
    U := C; E := START; goto call_instruction

private operator PERF target next (->)
    "Carries out the microcoded instruction that FTCH found, and branches."
    P.position := syllable
    U := M[D[LL].address + ip_instruction]; if U.tag = reference call chase
    Z := U.program_entry; T := 0; if U.kind != microcoded_operator goto unknown_operator
    U := 0; V := 0; W := 0; goto next_operator + Z

private operator SETP (word label, word pc ->)
    "Makes a guest go to a label. If that is not in the guest's own procedure, the MCP is asked to."
    if FULL != both call fill_ab
    U := A; call find_record
    U := B; call set_counter
    AROF := 0; BROF := 0; done

% Only an interpreter is ever given a reference to a program counter. In: U = one. Out: K = the address of its frame.
find_record:
    if U.tag = reference call chase else goto invalid_operand
    K := V.address; if U.counter_kind = program_counter return else goto invalid_operand

% Find a guest's next instruction. In: K = the address of its interpreter's frame.
% Out: U = a reference to its entry in the OPTABLE, and `push_operands` must follow; or U = 0 if the code has ended.
decode:
    U := M[K + ip_counter]; call read_guest
guest_instruction:
    T := syllable; if T.level != guest_level goto unknown_operator
    C := T.offset - first_instruction; if C < 0 goto .god_given
    U := M[K + ip_optable]; if C < U.entries goto .found
    C := C - U.entries; U := M[K + ip_added]; if C >= U.entries goto unknown_operator
.found:
    U.offset := U.offset + C
    M[K + ip_instruction] := U; return
.god_given:
    if T.offset = end_of_code goto .ended
    T := syllable                                       % a block is entered or left, so the OPTABLE changes
    U := M[K + ip_program]
    U.entries := syllable; U.offset := T.offset
    M[K + ip_added] := U; goto guest_instruction
.ended:
    U := 0
stop_reading:
    P := E
    PBR := M[SEGMENTS + PDR]; return

% Point the host's fetch unit at a guest's code. In: U = the place. Out: E = P as it was.
read_guest:
    E := P; P.position := U.position; PDR := U.segment
    PBR := M[SEGMENTS + PDR]; if PBR.residence = present_code return
    U := PBR
    U.address := SEGMENTS + PDR; U.copy := 1; goto presence

% Push an instruction's operands as parameters called by name, and move the guest's counter past them.
push_operands:
    C := P; T := syllable; if T.level = guest_level goto .all
    V := M[K + ip_program]
.frame:                                                 % a guest has no display, so follow its static chain
    V.address := BOSR + V.displacement; if V.stack != SNR call locate
    U := M[V.address]; if U.ll = T.level goto .cell
    V.environment := U.environment; if U.ll > T.level goto .frame else goto invalid_operand
.cell:
    U := M[V.address + T.offset]; V.address := T.offset; if U.tag = reference goto .as_it_is
    if U.tag = descriptor goto .as_it_is
    M[S + 1] := V; S := S + 1; goto push_operands
.as_it_is:
    M[S + 1] := U; S := S + 1; goto push_operands
.all:
    C.counter_kind := program_counter
    M[K + ip_counter] := C; goto stop_reading

% In: K = the address of an interpreter's frame; U = a reference to a label, with no thunk on the way.
% A guest's label leads to a NEST, for a go to that lands there from outside. From inside only its target is wanted.
set_counter:
    if U.tag = reference call chase else goto invalid_operand
    if U.tag != program goto invalid_operand
    C := M[K + ip_program]; if not U.label goto invalid_operand
    if C.environment = V.environment call read_guest else goto .elsewhere
    T := syllable; C := U.place
    T := syllable; C.counter_kind := program_counter
    C.position := syllable
    M[K + ip_counter] := C; goto stop_reading
.elsewhere:
    U := C; C := go_to_cause
    U.environment := V.environment; U.offset := T.offset; goto restartable
