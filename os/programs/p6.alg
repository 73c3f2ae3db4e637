comment Manthey's problem P6: determine when the eps of nested interpreters are successive subsets of each other.

        The MCP's `wellnested` answers for the running nest, from its ip records. An interpreter that is declared
        around its program passes: that is the boss machine model of section 2. One that is made by a procedure which
        has since returned does not, and works only because that procedure's frame is retained, as section 4.3 foresaw;
begin
  include "machines/y.alg";

  machine m := plain;
  closure tally;

  interpreter plain(pc);
  begin
    instruction grow(v); integer v; v := v + 1;
    instruction run(p); procedure p; p;
    while singlestep(pc) do
  end plain;

  comment Leave in m an interpreter whose ep is this activation. It is written in Y, so the nest is two deep;
  retained procedure manufacture(amount); value amount; integer amount;
  begin
    integer uses;

    interpreter disjoint(pc); on y;
    begin
      instruction grow(v); integer v;
      begin
        add(v, amount); add(uses, 1)
      end;
      instruction run(p); procedure p;
      begin
        real nothing;
        apply1(nothing, invoke, p)
      end;
    ifetch: advance(pc, ifetch)
    end disjoint;

    procedure invoke(p); procedure p; p;
    integer procedure used; used := uses;

    m := disjoint; tally := used
  end manufacture;

  procedure inner;
  begin
    integer n;

    procedure report;
    begin
      outstring(1, "n = "); outinteger(1, n); outstring(1, "at depth "); outinteger(1, nestdepth);
      if wellnested then outstring(1, "and the eps are successive subsets\n")
      else outstring(1, "and the eps are disjoint\n")
    end report;

    procedure program; on m;
    begin
      grow(n); grow(n); run(report)
    end program;

    program
  end inner;

  inner;
  manufacture(100);
  collect;                                      % which must not take a record that only m and tally can reach
  inner;
  outstring(1, "The retained frame counted "); outinteger(1, tally); outstring(1, "uses, and takes ");
  outinteger(1, heapwords); outstring(1, "words\n");
  m := plain; tally := nil; collect;
  outstring(1, "With nothing left to reach it, the heap has "); outinteger(1, heapwords); outstring(1, "words\n")
end
