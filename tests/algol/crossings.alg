comment Calls, jumps and tasks that cross from one machine to another, on every nest under the X machine;
begin
  include "check.inc";
  include "machines/x.alg";

  integer i, spun; integer array a[1:3];

  integer procedure factorial(n); value n; integer n; on x;
  begin
    integer less;
    take(n); ifzero(bottom);
    minus(1); put(less); call1(factorial, less); times(n); put(factorial); jump(out);
  bottom:
    take(1); put(factorial);
  out:
  end factorial;

  comment Names are evaluated at each use, and may be assigned to;
  procedure names(k, element); integer k, element; on x;
  begin
    take(1); put(k); take(element); plus(10); put(element);
    take(3); put(k); take(2.6); put(element)
  end names;

  comment A guest passes a procedure of its own, which carries its environment and its machine;
  integer procedure passing(n); value n; integer n; on x;
  begin
    integer procedure scaled(m); value m; integer m; on z; product(scaled, m, n);
    call2(applied, scaled, 6); put(passing)
  end passing;
  integer procedure applied(f, m); integer procedure f; integer m; applied := f(m) + f(1);

  integer procedure system; on x; begin call1(sqrt, 81); put(system) end;
  integer procedure parts(row, text); integer array row; string text; on x;
  begin
    call1(length, text); plus(row[3]); put(parts)
  end parts;

  comment Out through two guests and a block that owns an array;
  procedure escape(l); label l; on x; begin call1(owner, l); call1(note, 9) end;
  procedure owner(l); label l;
  begin
    array big[1:1000];
    big[1] := 1; leap(l); unreachable
  end owner;
  procedure leap(l); label l; on x; jump(l);

  comment And into a guest, whose variables are as they were;
  integer procedure landing; on x;
  begin
    take(4); put(landing); call1(escape, here); take(0); put(landing);
  here:
    take(landing); plus(1); put(landing)
  end landing;

  comment An activation keeps the nest that it began on;
  integer procedure keeping; on x;
  begin
    take(change); take(nestdepth); put(keeping)
  end keeping;
  integer procedure change; x := xiny;

  retained closure procedure adder(n); value n; integer n;
  begin
    integer procedure add(m); value m; integer m; on x;
    begin
      take(garbage); take(m); plus(n); put(add)
    end add;
    adder := add
  end adder;
  retained integer procedure garbage; garbage := 0;

  procedure spinner; on x;
  begin
  again:
    take(spun); plus(1); put(spun); jump(again)
  end spinner;

  procedure all(depth); value depth; integer depth;
  begin
    closure f; task t; integer before;
    is(factorial(6), 720);
    a[1] := 5; names(i, a[i]); is(a[1], 15); is(a[3], 3); is(i, 3);
    is(passing(7), 49); is(system, 9); is(parts(a, "four"), 7);
    f := adder(30); is(f(4), 34);

    is(landing, 5); noted(0);
    f := nil; collect; before := freememory;
    escape(if i = 3 then out else wrong);
  wrong:
    unreachable;
  out:
    is(freememory, before);

    comment It never yields, so we run again only because it is pre-empted;
    spun := 0; process spinner [t];
    while spun = 0 do delay(0.001);
    terminate(t); join(t); is(freememory, before);

    is(keeping, depth)
  end all;

  x := xonhost; all(1);
  x := xinalgol; all(1);
  x := xiny; all(2);
  y := yinz; all(3);
  is(nestdepth, 0); is(heapwords, 0);
  passed
end
