begin
  include "check.inc";
  integer i, j, n; real x; integer array a[1:3];
  procedure byName(v, step1, last); real v, step1, last; for v := 1 step step1 until last do n := n + 1;

  for i := 3 step -1 until 1, 7, 5 step 1 until 4, i + 1 while i < 9 do note(i); noted(3217678);
  for i := 1, 2 do for j := 3, 4 do note(j - i); noted(2312);
  for i := 1 step 1 until 0 do unreachable; is(i, 1);
  for i := 1 while false do unreachable;
  for i := 1 step 1 until 3 do; is(i, 4);

  comment The step is evaluated once before each test, and then the limit;
  for i := note(1) step note(2) until note(3) do note(9); noted(123923923);

  comment Reals, and steps that round;
  n := 0; for x := 0 step 0.25 until 1 do n := n + 1; is(n, 5);
  n := 0; for x := 1 step -0.5 until -1 do n := n + 1; is(n, 5);
  for i := 0.6 step 1.5 until 5.2 do note(i); noted(135);

  comment A step of zero never passes the limit, whichever side it is on;
  j := 0; n := 0;
  for i := 5 step j until 1 do begin n := n + 1; if n = 3 then goto enough end; unreachable;
enough:
  j := -2; for i := 5 step j until 1 do note(i); noted(531);

  n := 0; for i := 549755813884 step 1 until 549755813886 do n := n + 1; is(n, 3); is(i, maxint);
  n := 0; byName(i, i, 16); is(n, 5);
  n := 0; j := 1; byName(a[j], 1, 3); is(n, 3); is(a[1], 4);

  comment A controlled statement is a block for its labels, and a go to may leave a list half way;
  for i := 1, 2, 3 do begin if i = 2 then goto next; note(i); next: end;
  for i := 4, 5, 6 do begin if i = 6 then goto out; goto next; unreachable; next: note(i) end;
out:
  noted(1345); is(i, 6);
  for i := 1, 2 do begin procedure skip; goto done; note(i); skip; unreachable; done: end; noted(12);
  for i := 1, 2 do begin note(i); begin real y; goto done end; unreachable; done: end; noted(12);
  if i = 2 then for j := 1, 2 do if j = 1 then note(7) else note(8); noted(78);
  passed
end
