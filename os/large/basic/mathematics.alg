% The mathematical intrinsics that the MCP lacks. Where a difference would lose digits, it is taken in double precision.

real procedure nabs(x); value x; real x;
  nabs := -abs(x);

double procedure dnabs(x); value x; double x;
  dnabs := -dabs(x);

real procedure log(x); value x; real x;
  log := dlog(x);

double procedure dlog(x); value x; double x;
  dlog := dln(x) / 2.302585092994045684017991@@0;

real procedure tan(x); value x; real x;
  tan := sin(x) / cos(x);

real procedure cotan(x); value x; real x;
  cotan := cos(x) / sin(x);

double procedure dtan(x); value x; double x;
  dtan := dsin(x) / dcos(x);

comment The angle of the point (x, y), from minus pi to pi;
real procedure arctan2(y, x); value y, x; real y, x;
begin
  define halfTurn = 3.14159265358979 #;
  if x = 0 and y = 0 then failwith("invalid operand", "The point (0, 0) has no angle.");
  arctan2 := if abs(y) > abs(x) then sign(y) * halfTurn / 2 - arctan(x / y)
             else if x > 0 then arctan(y / x)
             else if y >= 0 then arctan(y / x) + halfTurn
             else arctan(y / x) - halfTurn
end arctan2;

real procedure arcsin(x); value x; real x;
  arcsin := arctan2(x, sqrt((1 - x) * (1 + x)));

real procedure arccos(x); value x; real x;
  arccos := arctan2(sqrt((1 - x) * (1 + x)), x);

real procedure sinh(x); value x; real x;
  sinh := if abs(x) < 1@-7 then x else (dexp(x) - dexp(-x)) / 2;

real procedure cosh(x); value x; real x;
  cosh := (dexp(x) + dexp(-x)) / 2;

real procedure tanh(x); value x; real x;
  tanh := if abs(x) < 1@-7 then x else if abs(x) > 20 then sign(x) else 1 - 2 / (dexp(2 * x) + 1);

real procedure atanh(x); value x; real x;
  atanh := if abs(x) < 1@-7 then x else dln((1 + double(x)) / (1 - double(x))) / 2;

real procedure lnGamma(x); value x; real x;
  lnGamma := if x = 1 or x = 2 then 0 else dlnGamma(x);

comment Stirling's series, once the argument has been raised to where that is good to the last digit of a single;
double procedure dlnGamma(x); value x; double x;
begin
  double product, square;
  if x <= 0 then failwith("invalid operand", "The logarithm of gamma needs a positive number.");
  product := 1;
  while x < 30 do
  begin
    product := * * x; x := * + 1
  end;
  square := x * x;
  dlnGamma := (x - 0.5) * dln(x) - x + 0.9189385332046727417803297@@0 - dln(product)
              + (1 - (1 - (2 / 7@@0 - (3 / 14@@0 - 10 / 33@@0 / square) / square) / square) / (30 * square)) / (12 * x)
end dlnGamma;

real procedure gamma(x); value x; real x;
begin
  define halfTurn = 3.141592653589793238462643@@0 #;
  if x <= 0 and x = dinteger(x) then failwith("invalid operand", "Gamma has no value at 0, -1, -2 and so on.");
  gamma := if x > 0 then dexp(dlnGamma(x)) else halfTurn / (dsin(halfTurn * x) * dexp(dlnGamma(1 - double(x))))
end gamma;

real procedure erf(x); value x; real x;
  erf := if abs(x) > 4 then sign(x) * (1 - erfc(abs(x))) else errorSeries(x);

comment Far from zero, a continued fraction;
real procedure erfc(x); value x; real x;
begin
  integer k; double fraction;
  if x <= 4 then erfc := if x < -4 then 2 - erfc(-x) else 1 - errorSeries(x)
  else if x < 12 then
  begin
    for k := 60 step -1 until 1 do fraction := k / 2 / (x + fraction);
    erfc := dexp(-(x mux x)) / (1.772453850905516027298167@@0 * (x + fraction))
  end
end erfc;
