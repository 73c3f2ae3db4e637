% The Modified Report's mathematical functions.
%
% Each brings its argument into a small range exactly, or nearly so, and sums a short series there. A constant that must
% be subtracted without error is split into parts with few bits, so that their multiples are exact.

% Adding a large number to a small one rounds the small one away, so series end by adding their first term.

private include "constants.alg";

define negligible = 1e-7 #;                     % its square is lost beside 1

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
  else if x > -107 then
  begin
    n := x * 1.4426950409;
    r := x - n * ln2High - n * ln2Middle - n * ln2Low;
    r := r + r * r * (f2 + r * (f3 + r * (f4 + r * (f5 + r * (f6 + r * (f7 + r * (f8 + r * (f9 + r * f10))))))));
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
  z := 2 * z * (r3 + z * (r5 + z * (r7 + z * (r9 + z * (r11 + z * (r13 + z * r15))))));
  ln := twos * ln2High + (f - (s * (f - z) - twos * (ln2Middle + ln2Low)))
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
    x := x - n * halfPi1 - n * halfPi2 - n * halfPi3 - n * halfPi4;
    quarters := quarters + n mod 4 + 4
  end;
  if x > negligible or x < -negligible then z := x * x;
  if quarters.[0:1] = 0 then
    x := x - x * z * (f3 - z * (f5 - z * (f7 - z * (f9 - z * (f11 - z * f13)))))
  else
    x := 1 - z * (f2 - z * (f4 - z * (f6 - z * (f8 - z * (f10 - z * f12)))));
  sineAfter := if quarters.[1:1] = 0 then x else -x
end sineAfter;

comment The angle between -pi/2 and pi/2 whose tangent is x;
real procedure arctan(x); value x; real x;
begin
  real t, z, high, low;
  comment Take off a known angle, high + low, so that the tangent t of what is left is below 0.4375 in magnitude;
  t := if x < 0 then -x else x;
  if t >= 2.4375 then
  begin
    high := halfPiHigh; low := halfPiLow; t := if t < 1e20 then -1 / t else 0
  end
  else if t >= 0.6875 then
  begin
    high := halfPiHigh / 2; low := halfPiLow / 2; t := (t - 1) / (t + 1)
  end
  else if t >= 0.4375 then
  begin
    high := arctanHalfHigh; low := arctanHalfLow; t := (2 * t - 1) / (2 + t)
  end;
  if t > negligible or t < -negligible then z := t * t;
  t := t - t * z * (r3 - z * (r5 - z * (r7 - z * (r9 - z * (r11 - z * (r13 - z * (r15 - z * (r17
         - z * (r19 - z * (r21 - z * (r23 - z * (r25 - z * (r27 - z * r29)))))))))))));
  t := high + (low + t);
  arctan := if x < 0 then -t else t
end arctan;
