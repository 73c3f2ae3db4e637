% The Modified Report's mathematical functions.
%
% Each brings its argument into a small range exactly, or nearly so, and evaluates a short polynomial there, in integers.
% A constant that must be subtracted without error is split into parts with few bits, so that their multiples are exact.
% Adding a large number to a small one rounds the small one away, so the largest term is added last.

private include "constants.alg";

% An exponent is a power of eight, and its field has the sign above six bits, so 64 + n stands for -n. An integer becomes
% so many 2^39ths when it is given the exponent -13.
define signedExponentBits = [45:7] #, makeFraction(x) = x.signedExponentBits := 64 + 13 #,
       hasSign(x) = (x.signBits = 1) #, dropSign(x) = x.signBits := 0 #;

comment 2 to the n, for n from -189 to 227, put together from its fields;
private real procedure twoTo(n); value n; integer n;
begin
  integer eights; word x;
  eights := (n + 600) div 3 - 200;
  x := DBST(0, n - 3 * eights + (if eights > 63 then 3 * (eights - 63) else 0));
  x.signedExponentBits := if eights < 0 then 64 - eights else if eights > 63 then 63 else eights;
  twoTo := x
end twoTo;

comment The square root;
real procedure sqrt(x); value x; real x;
  if hasSign(x) and mantissaOf(x) != 0 then failNoting("square root of a negative number:", x) else sqrt := FSQR(x);

comment e to the power x. A result too small for the machine is zero;
real procedure exp(x); value x; real x;
begin
  integer n; real r, z, rest; Boolean isExtreme;
  z := x; dropSign(z);
  isExtreme := z > 64;
  if isExtreme then
  begin
    if x > 158.04 then fail("exponent overflow");
    if x < -107 then go to done
  end;
  comment The result is 2 to the n, times e to the r;
  n := x * log2OfE;
  r := x - n * ln2High - n * ln2Low;
  z := r * r;
  rest := MULF(sinhRest(z), r);
  rest := if hasSign(r) then coshRest(z) - rest else coshRest(z) + rest;
  makeFraction(rest);
  r := r + z * rest;
  comment Scale both terms before adding, so that the sum is rounded once. At the ends of the range one might not fit;
  if isExtreme then exp := twoTo(n - 1) * (2 + 2 * r)
  else
  begin
    x := twoTo(n);
    exp := x + x * r
  end;
done:
end exp;

comment The natural logarithm;
real procedure ln(x); value x; real x;
begin
  integer bits, twos, m; real f, s, z, rest;
  if hasSign(x) or mantissaOf(x) = 0 then failNoting("logarithm of a number that is not positive:", x);
  comment x is 1 + f times 2 to the twos, with 1 + f between the square roots of a half and of two;
  bits := LOG2(mantissaOf(x));
  m := mantissaOf(x) * DBST(0, 39 - bits);
  twos := bits + 3 * exponentOf(x);
  if m >= rootHalf then f := m - largestInteger - 1
  else
  begin
    f := 2 * m.[37:38]; twos := twos - 1
  end;
  makeFraction(f);
  comment ln(1 + f) is 2 artanh s;
  s := f / (2 + f); z := s * s;
  rest := artanhRest(z); makeFraction(rest);
  ln := twos * ln2High + (f - (s * (f - z * rest) - twos * ln2Low))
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
  integer n; real z, rest;
  z := x; dropSign(z);
  while z > 0.79 do
  begin
    if z > 1e11 then failNoting("angle too large to have a sine:", x);
    n := x * twoOverPi;
    if n.[38:17] = 0 then x := x - n * halfPi1 - n * halfPi2 - n * halfPi3 - n * halfPi4
    else x := x - n mux halfPiHigh - n * halfPiRest;                % multiples as large as these need doubles
    quarters := quarters + n mod 4 + 4;
    z := x; dropSign(z)
  end;
  z := x * x;
  if quarters.[0:1] = 0 then
  begin
    rest := sineRest(z); makeFraction(rest);
    x := x - x * z * rest
  end
  else
  begin
    rest := cosineRest(z); makeFraction(rest);
    x := 1 - z * rest
  end;
  sineAfter := if quarters.[1:1] = 0 then x else -x
end sineAfter;

comment The angle between -pi/2 and pi/2 whose tangent is x;
real procedure arctan(x); value x; real x;
begin
  real t, z, high, low, rest;
  comment Take off a known angle, high + low, so that the tangent t of what is left is below 0.4375 in magnitude;
  t := x; dropSign(t);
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
  z := t * t;
  rest := arctanRest(z); makeFraction(rest);
  t := high + (low + (t - t * z * rest));
  arctan := if hasSign(x) then -t else t
end arctan;
