comment What a level of nesting costs, and what retention costs, in cycles. docs/nests.md explains the figures;
begin
  include "machines/x.alg";

  comment The cycles that `work` takes for each of n rounds, less what it takes for none;
  real procedure each(work, n); value n; integer n; procedure work;
  begin
    real start, none;
    work(1);
    start := processortime; work(0); none := processortime - start;
    start := processortime; work(n);
    each := (processortime - start - none) / n
  end each;

  procedure line(what, cycles); string what; real cycles;
  begin
    outstring(1, what); outinteger(1, cycles); outstring(1, "\n")
  end line;

  comment Four instructions a round;
  procedure count(n); value n; integer n; on x;
  begin
  again:
    take(n); minus(1); put(n); ifless(out);
    take(n); minus(1); put(n); jump(again);
  out:
  end count;

  procedure empty; on x; ;

  procedure calls(n); value n; integer n;
    for n := n step -1 until 1 do empty;

  procedure nest(name); string name;
  begin
    outstring(1, name); line(", an instruction: ", each(count, 100) / 4);
    outstring(1, name); line(", a call: ", each(calls, 20))
  end nest;

  integer procedure stacked(a, b); value a, b; integer a, b;
    stacked := a + b;

  retained integer procedure kept(a, b); value a, b; integer a, b;
    kept := a + b;

  closure variable;

  procedure onstack(n); value n; integer n;
    for n := n step -1 until 1 do stacked(n, 1);

  procedure throughclosure(n); value n; integer n;
    for n := n step -1 until 1 do variable(n, n);

  procedure onheap(n); value n; integer n;
    for n := n step -1 until 1 do kept(n, 1);

  x := xonhost; nest("X over the host");
  x := xinalgol; nest("X over the boss machine");
  x := xiny; nest("X over Y");
  y := yinz; nest("X over Y over Z");

  variable := stacked;
  line("a call on the stack: ", each(onstack, 500));
  line("the same through a closure: ", each(throughclosure, 500));
  line("the same, retained in fresh memory: ", each(onheap, 200));
  line("the same, retained and collected over and over: ", each(onheap, 3000))
end
