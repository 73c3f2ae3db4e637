comment Manthey's problem P1: microcode may be invoked as a procedure like any other.

        The declaration below is loaded into the microstore when this block is entered. Its operator is then called,
        passed as a parameter, assigned to a variable and called from a guest machine, just as the ALGOL one is;
begin
  include "machines/x.alg";
  microcode "microcode/gcd.mc";

  integer procedure euclid(a, b); value a, b; integer a, b;
    euclid := if b = 0 then a else euclid(b, a mod b);

  comment How many numbers up to n have no factor in common with it. It cannot tell what kind of procedure it has;
  integer procedure totient(n, divisor); value n; integer n; integer procedure divisor;
  begin
    integer k, count;
    for k := 1 step 1 until n do
      if divisor(n, k) = 1 then count := count + 1;
    totient := count
  end totient;

  integer procedure fromguest(a, b); value a, b; integer a, b; on x;
  begin
    call2(gcd, a, b); put(fromguest)
  end fromguest;

  procedure show(how, answer); string how; integer answer;
  begin
    real start; integer found;
    found := answer;                            % the first time brings its code into memory
    start := processortime; found := answer; start := processortime - start;
    outstring(1, how); outinteger(1, found);
    outstring(1, "in "); outinteger(1, start); outstring(1, "cycles\n")
  end show;

  closure kept;
  kept := gcd;
  show("called, microcode:  gcd(832040, 514229) = ", gcd(832040, 514229));
  show("called, ALGOL:      gcd(832040, 514229) = ", euclid(832040, 514229));
  show("passed, microcode:  totient(360) = ", totient(360, gcd));
  show("passed, ALGOL:      totient(360) = ", totient(360, euclid));
  show("from a variable:    gcd(1071, 462) = ", kept(1071, 462));
  show("from the X machine: gcd(1071, 462) = ", fromguest(1071, 462))
end
