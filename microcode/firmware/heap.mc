% The heap: making records, and finding those that can be reached.
%
% A record is a header word and then its contents. Whatever leads to a record has the address of the word after the
% header. Free space is a list of holes, each a record whose header has the address of the next one's. The MCP fills
% that list, and keeps it for each job: os/mcp/kernel/heap.alg says how.

% If the first hole is too small for a request of up to this many words, it is dropped from the list, and the next is
% tried. A larger request might drop every hole in that way, so it goes to the MCP instead.
constant small_record = 32
% The `residence` of a header that the collector has not marked: tag 4, with bit 47 clear.
constant unmarked_header = 0b1000

private operator ALOC (integer kind, integer length -> word row)
    "Makes a record on the heap, and leaves a descriptor of its contents. They are zeros, unless they are for characters."
    if FULL != both call fill_ab
    K := A + 1; E.record_kind := B; call allocate
    if B != characters_record call clear_record
    B := W; AROF := 0
    B.length := A; B.form := present_row; done

% When MAKE runs, the frame on the stack holds only its parameters. They stay there, and the body then copies them to
% their cells on the heap.
private operator MAKE number cells, number class (word body ->)
    "Makes a frame on the heap in place of the running one, and goes on in a body one level deeper."
    K := syllable; if FULL != only_b call top_in_b
    U := syllable; if B.kind != procedure goto invalid_operand
    K := K + 3; E.record_kind := frame_record; call allocate    % the header, the MSCW and the word after it
    call clear_record
    T := M[F]; BROF := 0
    V := T; T.class := U
    M[W] := T; T := P or control_word; D[LL].environment := W; D[LL].address := W
    M[W + 1] := T; V.environment := W; P := B.place             % no way back, but it says whose frame this is

    % What is left on the stack is the frame's activation: the two links, and a static link into the heap.
    T := M[F + 1]; V.ll := LL
    M[F] := V; T.activation := 1; D[LL].displacement := F - BOSR
    M[F + 1] := T; D[LL].stack := SNR; D[LL].address := F; goto load_segment

% Take a record from the front of the first hole. The operator may have to run again, so it must have changed nothing.
% In:  K = the words wanted, with the header; E = the header's kind.
% Out: W = the address of the record. Destroys C, T, V and Z.
allocate:
    Z := M[D1.address + heap_table_cell]
    Z := M[Z.address + SNR]; if not Z goto heap_full    % Z = the address of the word that leads to this job's holes
    W := M[Z]; if not W goto heap_full                  % W = the address of the first hole
    T := M[W]; E.tag := step_index; E.length := K
    C := T.length - K; if C > 0 goto .split
    if not C goto .whole
    if K > small_record goto heap_full
    M[Z] := T.address; goto run_again
.whole:
    M[Z] := T.address; goto .take
.split:
    V := W + K; T.length := C
    M[V] := T
    M[Z] := V
.take:
    M[W] := E; W := W + 1; return

% Fill a new record with zeros. In: W and K as `allocate` leaves them. Destroys K.
clear_record:
    K := K - 2; if K < 0 return
.word:
    M[W + K] := 0; K := K - 1; if K >= 0 goto .word else return

% Tags tell which words lead anywhere, so this needs to know nothing of the program that made them.
private operator MARK (integer list, integer first, integer count -> integer list)
    "Marks each unmarked record that some words of memory lead to, and links it to a list. Control state only."
    call privileged_pair
    K := C; C := M[S]; call mark_words
    B := C; S := S - 1; AROF := 0; done

% Mark each unmarked record that one of some words leads to, and put it at the front of a list.
% In: B = the address of K words; C = the list. Out: C = the list. Destroys K, T, W and Z.
mark_words:
.word:
    K := K - 1; if K < 0 return
    T := M[B + K]; if T.tag = operand goto .word
    W := T.address; if T.residence = present_data goto .header
    W := T.environment; if T.tag = software goto .environment
    if T.tag = reference goto .environment
    if T.tag != control goto .word
    if not T.entered goto .word
.environment:                                           % a frame on a task's stack is not on the heap
    if T.stack >= first_task_stack goto .word
.header:
    if not W goto .word
    Z := M[W - 1]; if Z.residence != unmarked_header goto .word
    Z.marked := 1; Z.address := C; C := W
    M[W - 1] := Z; goto .word
