% Stack adjustment: moving items between memory and the top-of-stack registers.
%
% The stack reads M[S], B, A from the bottom up, leaving out whichever register is empty. Each operator begins by
% asking for the arrangement that suits it, and calls here only if it does not find it. None of these routines
% touches a scratch register or looks at a tag: the two words of a double move like any others.

% Make room for a new item. In: A full. Out: A empty and zero, B full.
empty_a:
    if not BROF goto slide_down
    M[S + 1] := B; S := S + 1; B := A; A := 0; AROF := 0; return
slide_down:
    B := A; A := 0; AROF := 0; BROF := 1; return

% Put the whole stack in memory. In: A or B full.
empty_ab:
    if not BROF goto .top
    M[S + 1] := B; S := S + 1; BROF := 0; if not AROF return
.top:
    M[S + 1] := A; S := S + 1; AROF := 0; return

% Put the top item in A. In: A empty.
fill_a:
    A := B; AROF := 1; if not BROF goto .pop
    BROF := 0; return
.pop:
    A := M[S]; S := S - 1; return

% Put the top two items in A and B. In: A or B empty.
fill_ab:
    if FULL != only_b goto .one_by_one
    A := B; B := M[S]; S := S - 1; AROF := 1; return
.one_by_one:
    if AROF goto pop_b
    A := M[S]; S := S - 1; AROF := 1
pop_b:
    B := M[S]; S := S - 1; BROF := 1; return

% Put the top item in B, with A empty. In: any other arrangement.
top_in_b:
    if FULL = only_a goto slide_down
    if AROF goto empty_a else goto pop_b
