comment A program may have a label;
start:
begin
  include "check.inc";
  integer i, j;
  own integer runs;
  integer procedure counter;
  begin own integer n; own array history[-1:1, 0:1]; n := n + 1; history[-1, 1] := history[-1, 1] + n;
    counter := history[-1, 1] end;
  Boolean procedure even(n); value n; integer n; even := if n = 0 then true else odd(n - 1);
  Boolean procedure odd(n); value n; integer n; odd := if n = 0 then false else even(n - 1);
  real procedure total(a, low, high); value a, low, high; array a; integer low, high;
  begin
    array sums[low - 1:high]; integer k;
    real procedure element; element := a[k, k];
    sums[low - 1] := 0;
    for k := low step 1 until high do begin sums[k] := sums[k - 1] + element; a[k, k] := 0 end;
    total := sums[high]
  end;

  runs := runs + 1;
  if runs < 3 then goto start;
  is(counter, 1); is(counter, 3); is(counter, 6); holds(even(1000));

  comment Bounds are evaluated once, in order, and rounded;
  begin
    integer array a, b[note(1):note(2) + 0.5, -note(3):note(4)];
    Boolean array empty[1:0], flags[0:0];
    noted(1234);
    a[3, -3] := 1; b[3, -3] := 2; b[1, 4] := 3; is(a[3, -3] + b[2.5, -3.4] + b[1, 4], 6);
    a[note(1), note(2)] := b[note(3), -note(3)]; noted(1233); is(a[1, 2], 2);
    flags[0] := true; holds(flags[0])
  end;
  for i := -2, 5 do
  begin
    array square[i:i + 2, i:i + 2];
    for j := i step 1 until i + 2 do square[j, j] := j;
    is(total(square, i, i + 2), 3 * i + 3); is(square[i, i], i)
  end;
  begin
    integer array far[1000000:1000002], long[1:500000];
    i := 1000001; far[i + 1] := 4; far[i - 1] := 5; is(far[1000002] * far[1000000], 20);
    long[500000] := 1; is(long[500000], 1)
  end;
  begin
    comment The names of the MCP, its intrinsics and the operators are all free;
    integer newarray, ADD, expi, mod, case, define, include, process, event, task, name, word, integert;
    real procedure abs(x); value x; real x; abs := 42;
    begin array a[1:2]; ADD := 2; expi := 3; mod := 5; case := ADD ^ expi mod mod; a[2] := case; is(a[2], 3) end;
    define := include := process := event := task := name := word := integert := abs(1); is(define, 42)
  end;
  passed
end
