% The collector's two inner loops. A list is many small records, and in ALGOL each would cost a thousand cycles.

% SCAN stops at a record that is longer than this. The MCP then marks from that one itself, in pieces.
constant longest_scanned = 256
% How many words SCAN looks at before it ends, and how many records SWEP passes before it runs again.
constant collector_piece = 512
% A hole of fewer words could not hold even a pair, so it is left out of the list.
constant smallest_hole = 3

% The list has the records that are marked, but whose words have yet to be looked at. Their headers link them.
private operator SCAN (integer list -> integer list)
    "Takes some small records from a list, and does as MARK does with the words of each. Control state only."
    if not N goto privileged_operator
    E := collector_piece; if FULL != only_b call top_in_b
    C := B; if not B done
.record:                                                % C = the list, E = the words left in this piece
    U := M[C - 1]; if U.length > longest_scanned goto .end
    B := C; K := U.length - 1; C := U.address; if U.record_kind != characters_record call mark_words
    E := E - U.length; if E <= 0 goto .end
    if C goto .record
.end:
    B := C; done

% `holes` is the address of the word that leads to the first hole. `place` is the address of the first header to look
% at. While it runs, B = that place, A = the limit, U = the words kept, V = `holes`, and K counts down the piece.
private operator SWEP (integer holes, integer kept, integer place, integer limit -> integer kept)
    "Unmarks the marked records below a limit, makes holes of the others, and counts the words in no hole. Control state only."
    call privileged_pair
    U := M[S]; K := collector_piece
    V := M[S - 1]
.record:
    if B >= A goto .end
    T := M[B]; W := B; if not T.marked goto .dead
    T.marked := 0; U := U + T.length
    M[B] := T; B := B + T.length
    K := K - 1; if K goto .record
.pause:
    M[S] := U; goto run_again
.dead:                                                  % W = the start of a run of dead records
    B := B + T.length; if B >= A goto .hole
    T := M[B]; if T.marked goto .hole
    K := K - 1; if K goto .dead
    E.tag := step_index; E.length := B - W              % make them one record, to be passed in one step next time
    M[W] := E; B := W; goto .pause
.hole:
    E.tag := step_index; E.length := B - W; if E.length < smallest_hole goto .too_small
    E.address := M[V]
    M[W] := E
    M[V] := W; goto .record
.too_small:
    E.address := 0; U := U + E.length
    M[W] := E; goto .record
.end:
    S := S - 1
    B := U; AROF := 0; S := S - 1; done
