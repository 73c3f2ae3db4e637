% Coroutines without stacks of their own.
%
% An object's statements run in an activation: a frame on the stack whose static link is the object. To detach is to
% copy that frame and all above it to the heap, and return. To attach is to copy them back, on top of whoever asks.
%
% The frames may come back at another depth, so each environment pointer that names one of them must be changed to
% match. The compiler makes that possible in two ways. No such pointer is kept outside the saved frames. And every other
% pointer within them leads to the program's outer block or to the heap, which do not move.

% The cell of an object that leads to its saved frames. It holds 1 in a prefixed block, which cannot detach.
constant reactivation_cell = 2
% The `kind` of the word in that cell while the object is detached: tag 6, and no object.
constant saved_stack = 0b11000

% A saved stack begins with the place to go on from. The next word says where the frames lay, and where F was in them.
field old_base = [19:20]
field newest_mark = [39:20]

private operator DTCH (word object, word result ->)
    "Saves the frames from an object's activation up, and returns from that activation with a result."
    if FULL != both call fill_ab
    U := B; if B.kind != object goto none_reference
    T := M[B.record + reactivation_cell]; if T = 1 goto .prefixed_block
    call find_activation
    U := V; K := S - V; E.record_kind := stack_record
    K := K + 4; call allocate                           % with the header and the two words that come first
    T := P or control_word
    M[W] := T; T := U - BOSR
    T.newest_mark := F - U
    M[W + 1] := T; K := S - U
    Z := W + 2; T := 0
    T.record := W; T.kind := saved_stack
    M[B.record + reactivation_cell] := T
.word:                                                  % copy the frames from address U to address Z
    T := M[U + K]
    M[Z + K] := T; K := K - 1; if K >= 0 goto .word
    W := M[U]; V := U; U := A
    C := only_b; E := LL; goto leave_frame
.prefixed_block:
    AROF := 0; BROF := 0; done

private operator ATCH (word object -> word result)
    "Puts a detached object's frames back on the stack, and goes on where it left off, until it detaches or ends."
    if FULL != only_b call top_in_b
    if B.kind != object goto none_reference
    Z := M[B.record + reactivation_cell]; W := S - F; if Z.kind != saved_stack goto object_not_detached
    T := M[Z.record - 1]; E := S + 1
    K := T.length - 4; if W >= longest_link goto link_too_long
    V := E + K; if V >= LOSR goto .no_room

    M[B.record + reactivation_cell] := 0; S := V; BROF := 0
    W := M[Z.record + 1]; C := E - BOSR
    C := C - W.old_base                                 % how far they move
    U := Z.record + 2
.word:                                                  % copy the frames from address U to address E
    T := M[U + K]; if T.stack = SNR call .move_pointer
    M[E + K] := T; K := K - 1; if K >= 0 goto .word

    % The oldest frame now returns to us.
    T := M[E]
    T.df := E - F
    M[E] := T; T := P or control_word
    T.activation := 1; F := E + W.newest_mark
    M[E + 1] := T; E := LL
    T := M[Z.record]; V := F
    P := T.place; goto resume_frame

% If T is an SIRW or an MSCW that names one of the saved frames, add C to its displacement.
.move_pointer:
    if T.tag = reference goto .environment
    if T.tag != control return
.environment:
    if not T.stuffed return                             % in an MSCW, the same bit is `entered`
    if T.displacement < W.old_base return
    T.displacement := T.displacement + C; return

% The MCP lengthens the stack, and then this operator runs again.
.no_room:
    P := START; goto stack_limit

% A parameter called by name leads into the stack, so a frame on the heap leaves it in its activation.
private operator ACTV number offset (word object -> word contents)
    "Replaces an object by the word in a cell of its activation."
    K := syllable; if not AROF call fill_a
    U := A; if A.kind != object goto none_reference else call find_activation
    A := M[V + K]; done

% In: U = an object. Out: V = the address of its activation. Destroys T and W.
find_activation:
    V := F
.frame:
    W := M[V]; if W.environment != U.environment goto .older
    T := M[V + 1]; if T.activation return               % a method's frame has the same static link
.older:
    V := V - W.df; if W.df goto .frame else goto object_not_operating
