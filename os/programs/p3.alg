comment Manthey's problem P3: expand an interpreter by adding only new operations, and later shrink it back, all at
        run time.

        An operator is a cell, so a block adds operators by declaring them. Its microcode is loaded on entry, and the
        microstore is taken back however the block is left. A guest's block adds entries to the OPTABLE in the same way;
begin
  include "machines/x.alg";

  integer atfirst;
  event onein, otherin, measured;
  task one, other;

  procedure census(when); string when;
  begin
    outstring(1, when); outinteger(1, atfirst - freemicrostore); outstring(1, "microwords added\n")
  end census;

  procedure extended(leaving, out); value leaving; Boolean leaving; label out;
  begin
    microcode "microcode/gcd.mc";
    integer instruction lcm(a, b); value a, b; integer a, b;        % an operator in boss code
      lcm := a div gcd(a, b) * b;

    outstring(1, "lcm(21, 6) = "); outinteger(1, lcm(21, 6)); census("with ");
    if leaving then go to out
  end extended;

  comment These two have different operators in the same cell, and both are in the microstore at once;
  procedure divisors;
  begin
    microcode "microcode/gcd.mc";
    cause(onein); wait(measured);
    outstring(1, "one task: gcd(1071, 462) = "); outinteger(1, gcd(1071, 462)); outstring(1, "\n")
  end divisors;

  procedure digits;
  begin
    microcode "microcode/reverse.mc";
    cause(otherin); wait(measured); join(one);
    outstring(1, "the other: reverse(6700) = "); outinteger(1, reverse(6700)); outstring(1, "\n")
  end digits;

  procedure doomed;
  begin
    microcode "microcode/gcd.mc";
    event never;
    cause(onein); wait(never)
  end doomed;

  procedure table(when, n); string when; integer n;
  begin
    outstring(1, when); outinteger(1, n); outstring(1, "with "); outinteger(1, optablesize);
    outstring(1, "instructions in the OPTABLE\n")
  end table;

  comment One activation of the interpreter runs all this, so the accumulator is kept from block to block;
  procedure guest; on x;
  begin
    integer n;
    call2(table, "X starts:         n = ", n); take(3);
    begin
      instruction square(v); integer v; v := v * v;
      put(n); square(n); call2(table, "in a block:       n = ", n);
      begin
        instruction twice(v); integer v; on y; add(v, v);
        twice(n); square(n); call2(table, "in an inner one:  n = ", n);
        jump(out)
      end
    end;
  out:
    call2(table, "after a jump out: n = ", n)
  end guest;

  atfirst := freemicrostore;
  extended(false, left); census("after its end: ");
  extended(true, left); outstring(1, "not reached\n");
left:
  census("after a go to: ");

  process doomed [one]; wait(onein); census("in a task: ");
  terminate(one); join(one); census("after that is ended: ");

  reset(onein);
  process divisors [one]; process digits [other];
  wait(onein); wait(otherin); census("two tasks: ");
  cause(measured); join(other); census("after both: ");

  guest
end
