begin
  include "check.inc";
  integer i, j, k; real x, y; Boolean p, q;
  Boolean procedure truth(digit, b); value digit, b; integer digit; Boolean b;
  begin note(digit); truth := b end;
  integer procedure bump; begin i := i + 1; bump := 0 end;

  comment Numbers;
  is(.5, 1 / 2); is(0012, 12); is(2e3, 2000); is(2.5E+1, 25); near(-.083e-02, -0.00083); is(0.0e99, 0);
  is(e3, 1000); near(e-4, 0.0001); is(-e+2, -100);
  is(549755813887, maxint); is(-549755813887, -maxint);

  comment Precedence, both folded and at run time;
  i := 2; j := 3; k := 7;
  is(7 - 3 - 2, 2); is(k - j - i, 2); is(-2 ^ 2, -4); is(-i ^ i, -4); is(i ^ j ^ i, 64);
  is(k div i * i, 6); is(k / i / i, 1.75); is(-k div i, -3); is((-k) mod j, -1); is((-7) mod 3, -1); is(+i, 2);
  is((if i < j then i else j) + 1, 3); is(if if i > j then p else true then 1 else 2, 1);

  comment Powers;
  is(i ^ 38, 274877906944); is((-j) ^ j, -27); is(k ^ 0, 1); is(0 ^ j, 0); is(i ^ (-2), 0.25);
  x := 2; is(x ^ (-j), 0.125); near(x ^ 0.5, sqrt(2)); near(i ^ x, 4); is((-1.5) ^ 2, 2.25); is(i ^ i ^ 2 div 3, 5);

  comment Assignment to an integer rounds, with halves going up;
  i := 2.5; is(i, 3); i := -2.5; is(i, -2); i := j := 7 / 2; is(i + j, 8); i := 0.49999; is(i, 0);
  i := if j > 0 then 1.5 else 1; is(i, 2); x := y := 3; is(x / y, 1);

  comment Operands go from left to right, and all are evaluated;
  is(note(1) + note(2) * note(3) ^ note(4), 163); noted(1234);
  holds(truth(1, true) or truth(2, false)); holds(not (truth(3, false) and truth(4, true))); noted(1234);
  holds(truth(1, false) impl truth(2, false)); noted(12);
  is(if truth(1, false) then note(2) else if truth(3, true) then note(4) else note(5), 4); noted(134);
  i := 1; is(i + bump + i, 3);

  comment Every truth table;
  for i := 0, 1 do for j := 0, 1 do
  begin
    p := i = 1; q := not j != 1;
    is(if p and q then 1 else 0, i * j);
    is(if p or q then 1 else 0, sign(i + j));
    holds((p impl q) equiv i <= j);
    holds((p equiv q) equiv i = j);
    holds(not p and q or p and not q equiv i != j)
  end;
  passed
end
