comment process, join, alive, terminate and myself, and what a child can reach;
begin
  include "check.inc";
  task t, u; integer shared, me, before;
  procedure twice(n); integer n; n := 2 * n;
  procedure store(a, v); value v; array a; real v; a[1] := v;
  procedure start(p); procedure p; process p(shared) [t];
  procedure linger; delay(1000);
  procedure ancestor;
  begin task child; me := myself; process linger [child]; join(child) end;
  procedure deep(n); value n; integer n;
    if n > 0 then deep(n - 1) else shared := shared + 1;

  holds(not alive(t)); join(t); terminate(t);
  shared := 21; process twice(shared) [t]; join(t); is(shared, 42); holds(not alive(t));
  comment The procedure that starts a child may end first, if the child cannot reach its frame;
  start(twice); join(t); is(shared, 84);
  begin
    array a[1:2];
    process store(a, 2.5) [t]; join(t); is(a[1], 2.5)
  end;

  before := freememory;
  process deep(2000) [t]; process deep(1500) [u]; join(t); join(u);
  holds(shared >= 85);
  process ancestor [t]; delay(1);
  holds(alive(t) and me != myself);
  terminate(t); holds(not alive(t)); join(t);
  is(freememory, before);
  passed
end
