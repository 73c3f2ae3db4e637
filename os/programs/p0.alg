comment Manthey's problem P0: an interpreter may be written in any code.

        The X machine has three interpreters, in machines/x.alg and machines/x.mc. One is microcode, one is ALGOL, and
        one is code of the Y machine. The same X procedure runs on each;
begin
  include "machines/x.alg";

  integer depth;

  comment Euclid's algorithm, by subtraction. After `on x`, each statement is an instruction of that machine;
  integer procedure gcd(a, b); value a, b; integer a, b; on x;
  begin
    take(nestdepth); put(depth);
  again:
    take(a); minus(b); ifzero(found); ifless(smaller);
    put(a); jump(again);
  smaller:
    take(b); minus(a); put(b); jump(again);
  found:
    take(a); put(gcd)
  end gcd;

  procedure try(language); string language;
  begin
    integer answer;
    answer := gcd(1071, 462);
    outstring(1, "X in "); outstring(1, language); outstring(1, ": gcd(1071, 462) = "); outinteger(1, answer);
    outstring(1, "at depth "); outinteger(1, depth); outstring(1, "\n")
  end try;

  x := xonhost; try("microcode");
  x := xinalgol; try("ALGOL");
  x := xiny; try("Y code")
end
