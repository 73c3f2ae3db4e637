% The Modified Report's mathematical functions.
%
% Each brings its argument into a small range exactly, or nearly so, and sums a short series there. A constant that must
% be subtracted without error is split into parts with few bits, so that their multiples are exact.

% Adding a large number to a small one rounds the small one away, so series end by adding their first term.
define ln2Low = 5.5459262969661e-9 #,
       halfPiHigh = (210828714 / 134217728) #, halfPiLow = 9.9209357968054e-10 #,
       negligible = 1e-7 #;                     % its square is lost beside 1, and smaller ones might underflow

comment 2 to the n, for n from -189 to 227, put together from its fields;
private real procedure twoTo(n); value n; integer n;
begin
  integer eights; word x;
  eights := (n + 600) div 3 - 200;
  x := DBST(0, n - 3 * eights + (if eights > 63 then 3 * (eights - 63) else 0));
  x.[45:7] := if eights < 0 then 64 - eights else if eights > 63 then 63 else eights;
  twoTo := x
end twoTo;

comment The square root, by Newton's method from a guess that has the right power of two;
real procedure sqrt(x); value x; real x;
begin
  integer twos; real root;
  if x < 0 then failNoting("square root of a negative number:", x);
  if x > 0 then
  begin
    twos := LOG2(mantissaOf(x)) + 3 * exponentOf(x);
    root := twoTo((twos + 600) div 2 - 300);
    root := (root + x / root) * 0.5;
    root := (root + x / root) * 0.5;
    root := (root + x / root) * 0.5;
    root := root + (x / root - root) * 0.5;
    sqrt := root + (x / root - root) * 0.5
  end
end sqrt;

comment e to the power x. A result too small for the machine is zero;
real procedure exp(x); value x; real x;
begin
  integer n; real r;
  if x > 158.04 then fail("exponent overflow");
  if x > -1e-13 and x < 1e-13 then exp := 1
  else if x > -106 then
  begin
    n := x * 1.4426950409;
    r := x - n * (2839 / 4096) - n * (4287 / 134217728) - n * ln2Low;
    r := r + r * r * (1/2 + r * (1/6 + r * (1/24 + r * (1/120 + r * (1/720 + r * (1/5040
           + r * (1/40320 + r * (1/362880 + r * (1/3628800)))))))));
    comment Scale both terms before adding, so that the sum is rounded once. At the ends of the range one might not fit;
    x := twoTo(n - 1);
    exp := if n < -100 or n > 200 then x * (2 + 2 * r) else 2 * x + 2 * x * r
  end
end exp;

comment The natural logarithm;
real procedure ln(x); value x; real x;
begin
  integer bits, twos; real f, s, z;
  if x <= 0 then failNoting("logarithm of a number that is not positive:", x);
  comment x is 1 + f times 2 to the twos, with 1 + f between the square roots of a half and of two;
  bits := LOG2(mantissaOf(x));
  if mantissaOf(x) < 0.70710678119 * DBST(0, bits - 1) * 2 then bits := bits - 1;
  twos := bits + 3 * exponentOf(x);
  z := twoTo(bits);
  f := (mantissaOf(x) - z) / z;
  s := f / (2 + f); z := s * s;
  z := z * (2/3 + z * (2/5 + z * (2/7 + z * (2/9 + z * (2/11 + z * (2/13 + z * (2/15)))))));
  ln := twos * (2839 / 4096) + (f - (s * (f - z) - twos * (4287 / 134217728 + ln2Low)))
end ln;

comment The sine of an angle in radians;
real procedure sin(x); value x; real x;
  sin := sineAfter(x, 0);

comment The cosine of an angle in radians;
real procedure cos(x); value x; real x;
  cos := sineAfter(x, 1);

comment The sine of x plus some quarter turns;
private real procedure sineAfter(x, quarters); value x, quarters; real x; integer quarters;
begin
  integer n; real z;
  if x > 1e11 or x < -1e11 then failNoting("angle too large to have a sine:", x);
  while x > 0.79 or x < -0.79 do
  begin
    n := x * 0.63661977237;
    if n > 4000000 or n < -4000000 then n := n - n mod 131072;      % keep its products exact, and go round again
    x := x - n * (6433 / 4096) - n * (32170 / 134217728) - n * (4363 / 4398046511104.0) - n * 6.2233721718966e-14;
    quarters := quarters + n mod 4 + 4
  end;
  if x > negligible or x < -negligible then z := x * x;
  if quarters.[0:1] = 0 then
    x := x - x * z * (1/6 - z * (1/120 - z * (1/5040 - z * (1/362880 - z * (1/39916800 - z * (1/6227020800))))))
  else
    x := 1 - z * (1/2 - z * (1/24 - z * (1/720 - z * (1/40320 - z * (1/3628800 - z * (1/479001600))))));
  sineAfter := if quarters.[1:1] = 0 then x else -x
end sineAfter;

comment The angle between -pi/2 and pi/2 whose tangent is x;
real procedure arctan(x); value x; real x;
  if x < 0 then arctan := -arctan(-x)
  else if x < 0.4375 then arctan := smallArctan(x)
  else if x < 0.6875 then arctan := 0.4375 + (0.026147609000806 + smallArctan((2 * x - 1) / (2 + x)))
  else if x < 2.4375 then arctan := halfPiHigh / 2 + (halfPiLow / 2 + smallArctan((x - 1) / (x + 1)))
  else arctan := halfPiHigh + (halfPiLow - (if x < 1e20 then smallArctan(1 / x) else 0));

comment For magnitudes below 0.4375;
private real procedure smallArctan(x); value x; real x;
begin
  real z;
  if x > negligible or x < -negligible then z := x * x;
  smallArctan := x - x * z * (1/3 - z * (1/5 - z * (1/7 - z * (1/9 - z * (1/11 - z * (1/13 - z * (1/15 - z * (1/17
                   - z * (1/19 - z * (1/21 - z * (1/23 - z * (1/25 - z * (1/27 - z * (1/29))))))))))))))
end smallArctan;
