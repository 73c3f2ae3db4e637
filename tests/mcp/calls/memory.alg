comment Arrays come on the presence interrupt, and go when their block is left, however it is left;
begin
  include "check.inc";
  integer before, touched, i;
  procedure use(n, out); value n; integer n; label out;
  begin
    array a[1:n, 0:2]; integer array long[1:100000];
    is(a[n, 2], 0); long[99999] := n;
    if n > 3 then go to out
  end;
  procedure byvalue(a); value a; integer array a; is(a[2], 3);

  use(1, done);
  before := freememory;
  begin
    array a[1:1000];
    holds(before - freememory < 20);
    touched := presences; a[2] := 2.6; holds(presences > touched);
    holds(before - freememory >= 1000);
    byvalue(a)
  end;
  for i := 1 step 1 until 9 do use(i, done);
  unreachable;
done:
  is(freememory, before);
  passed
end
