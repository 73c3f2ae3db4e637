% Reading and writing reals, so that what is written reads back as the same number.
%
% A real has between eleven and twelve decimal digits. Both conversions work in double precision, which has twice as
% many, so only their last step rounds enough to matter.

% The gaps between neighbouring reals, at the two ends of their range.
define leastGap = 4"3F8000000001" #, greatestGap = 4"1F8000000001" #;

comment Ten to a power that is not negative. Up to the thirty-second it is exact;
double procedure tenTo(n); value n; integer n;
  tenTo := if n >= 16 then 1@@16 * tenTo(n - 16)
           else (if n.[0:1] = 1 then 10 else 1) * (if n.[1:1] = 1 then 100 else 1) * (if n.[2:1] = 1 then 1e4 else 1)
                mux (if n.[3:1] = 1 then 1e8 else 1);

comment No real is so far from 1 that a power of ten beyond this could bring it into range;
define farthestPower = 200 #;

double procedure scaledByTen(x, power); value x, power; double x; integer power;
  scaledByTen := if power >= 0 then x * tenTo(if power < farthestPower then power else farthestPower)
                 else x / tenTo(if -power < farthestPower then -power else farthestPower);

comment The real that is nearest to a double, in the form that the compiler gives a literal. A whole number is an
        integer if it fits, and below minreal a number keeps as many digits as it can;
real procedure nearestReal(x); value x; double x;
begin
  real nearest;
  nearest := x;
  if nearest = 0 and x != 0 then
  begin
    nearest := integer(x / leastGap);
    if nearest != 0 then nearest.signedExponentBits := leastGap.signedExponentBits
  end
  else if isWhole(nearest) then nearest := integer(nearest);
  nearestReal := nearest
end nearestReal;

comment The real that is nearest to x times a power of ten;
define timesTenTo(x, power) = nearestReal(scaledByTen(x, power)) #;

comment The fewest digits that read back as x, which is positive. There are count of them, and x is 0.digits times ten
        to the point. Ten digits lie further apart than reals do, so if fewer would serve, the ten end in zeros;
double procedure shortestDigits(x, count, point); value x; real x; integer count, point;
begin
  define log10Of2 = 0.30102999566 #;
  integer n, p; double leading, digits;

  Boolean procedure readsBack;
  begin
    double candidate;
    candidate := scaledByTen(digits, p - n);
    readsBack := if 2 * (candidate - maxreal) >= greatestGap then false else nearestReal(candidate) = x
  end readsBack;

  p := entier((LOG2(mantissaOf(x)) + 3 * exponentOf(x) - 1) * log10Of2) + 1;
  n := if x < minreal then 1 else 10;
  leading := scaledByTen(x, n - p);
  if leading >= tenTo(n) then
  begin
    leading := leading / 10; p := p + 1
  end;

  for digits := dinteger(leading) while not readsBack do
  begin
    comment Just below a power of eight the reals lie closer together, so the digits above may serve where these do not;
    digits := digits + 1;
    if (if CBON(mantissaOf(x)) = 1 then readsBack else false) then go to found;
    leading := 10 * leading; n := n + 1
  end;
found:
  if digits = tenTo(n) then
  begin
    digits := 1; n := 1; p := p + 1
  end;
  shortestDigits := digits; count := n; point := p
end shortestDigits;

comment Write a real in the fewest digits that tell it from every other, with an exponent if it is very large or small;
procedure putReal(unit, x); value unit, x; integer unit; real x;
begin
  integer count, point, first, last, lastCount; double digits;

  comment Write the digits after so many zeros, with a point after the first few if any are left;
  procedure putAll(zeros, before); value zeros, before; integer zeros, before;
  begin
    putDigits(unit, first, zeros + count, before);
    if lastCount > 0 then putDigits(unit, last, lastCount, before - zeros - count)
  end putAll;

  if (if isWhole(x) then abs(x) < 1e11 else false) then putInteger(unit, x)
  else
  begin
    if x < 0 then put(unit, minusSign);
    digits := shortestDigits(abs(x), count, point);

    comment Thirteen digits are too many for one integer, so those after the tenth are kept apart;
    if count > 10 then
    begin
      lastCount := count - 10; count := 10;
      first := digits div tenTo(lastCount); last := digits - first * tenTo(lastCount)
    end
    else
    begin
      first := digits;
      while first mod 10 = 0 do
      begin
        first := first div 10; count := count - 1
      end
    end;

    if point > 11 or point < -4 then
    begin
      putAll(0, 1);
      put(unit, exponentMark);
      putInteger(unit, point - 1)
    end
    else if point <= 0 then putAll(1 - point, 1)
    else putAll(0, point)
  end
end putReal;

comment Write the last few digits of a number, with a point after the first few if any are left;
procedure putDigits(unit, digits, count, point); value unit, digits, count, point; integer unit, digits, count, point;
begin
  if count > 1 then putDigits(unit, digits div 10, count - 1, point);
  if count = point + 1 then put(unit, decimalPoint);
  put(unit, digitZero + digits mod 10)
end putDigits;
