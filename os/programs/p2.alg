comment Manthey's problem P2: run FRED on X machines with different nests under them, without changing FRED or those
        who call it.

        FRED is translated once, and says only that it runs on the variable x. Assigning to x, or to y beneath it,
        changes the nest. One caller is ALGOL, and the other is itself a guest, of the Z machine;
begin
  include "machines/x.alg";

  integer i, depth;

  comment The sum of f(term) as k runs from 1 to n: a value, two names and a procedure cross into the guest;
  integer procedure fred(n, k, term, f); value n; integer n; real k, term; integer procedure f; on x;
  begin
    take(nestdepth); put(depth);
    take(1);
  again:
    put(k); take(n); minus(k); ifless(out);
    call1(f, term); plus(fred); put(fred);
    take(k); plus(1); jump(again);
  out:
  end fred;

  integer procedure square(n); value n; integer n;
    square := n * n;

  integer procedure algolcaller;
    algolcaller := fred(20, i, 2 * i - 1, square);

  integer procedure guestcaller; on z;
    result4(guestcaller, fred, 20, i, 2 * i - 1, square);

  procedure try(nest); string nest;
  begin
    integer first, second; real cost;
    first := algolcaller; second := guestcaller;                    % which also brings the code into memory
    cost := processortime; first := algolcaller; cost := processortime - cost;
    outstring(1, nest); outinteger(1, first); outstring(1, "from ALGOL, "); outinteger(1, second);
    outstring(1, "from Z, at depth "); outinteger(1, depth);
    outstring(1, "in "); outinteger(1, cost); outstring(1, "cycles\n")
  end try;

  x := xonhost; try("X over the host:        ");
  x := xinalgol; try("X over the boss:        ");
  x := xiny; try("X over Y over the boss: ");
  y := yinz; try("X over Y over Z:        ")
end
