% Mathematical functions and output in double precision, good to about 22 digits.
%
% Each function makes its argument small, and sums a series until a term no longer counts. A constant that must be
% subtracted without error has a first part with few bits, so that its multiples are exact.

define doubleDigits = 22 #, log10Of8 = 0.90308998699 #,
       leastLogarithm = (-68114) #, greatestLogarithm = 68165 #,    % the natural ones, of the ends of a double's range
       ln2First = (93032640 / 134217728) #, ln2Rest = (-1.90465429995776787854182343@@-9) #;

comment The magnitude of a double;
double procedure dabs(x); value x; double x;
  dabs := if x < 0 then -x else x;

comment A double that is not zero lies from 8 to this power up to 8 to the next;
private integer procedure octalExponent(x); value x; double x;
begin
  integer size;
  x := x * 1;                                   % which normalises it
  size := 64 * secondword(x).highExponentBits + firstword(x).exponentBits;
  octalExponent := 12 + (if firstword(x).exponentSignBits = 1 then -size else size)
end octalExponent;

comment x times 8 to the n, exactly. The power is taken in halves, since it may be out of range when the result is not;
private double procedure timesEightTo(x, n); value x, n; double x; integer n;
begin
  word first, second;
  first := 1;
  first.exponentSignBits := n.signBits; first.exponentBits := n.[6:6]; second.highExponentBits := n.[15:9];
  timesEightTo := x * double(first, second) * (if n mod 2 = 0 then 1 else if n > 0 then 8 else 0.125)
                  * double(first, second)
end timesEightTo;

comment The square root of a double. Each step of Newton's method doubles the digits of the single one;
double procedure dsqrt(x); value x; double x;
begin
  integer half; double root;
  if x < 0 then fail("square root of a negative number");
  if x > 0 then
  begin
    half := octalExponent(x) div 2;
    x := timesEightTo(x, -2 * half);
    root := sqrt(x);
    root := root + (x / root - root) / 2;
    dsqrt := timesEightTo(root + (x / root - root) / 2, half)
  end
end dsqrt;

comment e to a double power. A result too small for the machine is zero;
double procedure dexp(x); value x; double x;
begin
  integer eights, k; double sum, term;
  if x > greatestLogarithm then fail("exponent overflow");
  if dabs(x) < 1@@-30 then dexp := 1
  else if x > leastLogarithm then
  begin
    eights := x / (3 * ln2First);
    term := x := x - 3 * eights mux ln2First - 3 * eights * ln2Rest;
    for k := 2, k + 1 while 1 + term != 1 do
    begin
      term := term * x / k;
      sum := sum + term
    end;
    dexp := timesEightTo(1 + (x + sum), eights)
  end
end dexp;

comment x + sign x^3/3 + x^5/5 + sign x^7/7 ..., for a small x: its inverse tangent, or the hyperbolic one;
private double procedure oddSeries(x, sign); value x, sign; double x; integer sign;
begin
  integer k; double sum, power;
  power := x;
  if dabs(x) > 1@@-15 then
    for k := 3, k + 2 while x + power != x do
    begin
      power := sign * power * x * x;
      sum := sum + power / k
    end;
  oddSeries := x + sum
end oddSeries;

comment The natural logarithm of a double;
double procedure dln(x); value x; double x;
begin
  integer twos;
  if x <= 0 then fail("logarithm of a number that is not positive");
  twos := 3 * octalExponent(x);
  x := timesEightTo(x, -twos div 3);
  if x > 5.625 then
  begin
    x := x / 8; twos := twos + 3
  end;
  while x > 1.4375 do
  begin
    x := x / 2; twos := twos + 1
  end;
  dln := twos mux ln2First + (twos * ln2Rest + 2 * oddSeries((x - 1) / (x + 1), 1))
end dln;

comment The sine of x plus some quarter turns;
private double procedure shiftedSine(x, quarters); value x, quarters; double x; integer quarters;
begin
  integer n, k; double first, sum, term;
  if dabs(x) > 1e11 then failNoting("invalid operand", "An angle this large has lost its last digits.");
  n := x / (halfPiHigh + halfPiRest);
  x := x - n mux halfPiHigh - n * halfPiRest;
  quarters := (n mod 4 + 4 + quarters) mod 4;
  k := 1 - quarters mod 2;                      % the power of x in the first term
  term := first := if k = 1 then x else 1;
  if dabs(x) > 1@@-15 then
    for k := k + 2 while first + term != first do
    begin
      term := -term * x * x / (k * (k - 1));
      sum := sum + term
    end;
  shiftedSine := if quarters < 2 then first + sum else -(first + sum)
end shiftedSine;

comment The sine of a double, in radians;
double procedure dsin(x); value x; double x;
  dsin := shiftedSine(x, 0);

comment The cosine of a double, in radians;
double procedure dcos(x); value x; double x;
  dcos := shiftedSine(x, 1);

comment The inverse tangent of a double, in radians;
double procedure darctan(x); value x; double x;
  darctan := if x < 0 then -darctan(-x)
             else if x > 2.5 then halfPiHigh + (halfPiRest - oddSeries(1 / x, -1))
             else if x > 0.4375 then halfPiHigh / 2 + (halfPiRest / 2 + oddSeries((x - 1) / (x + 1), -1))
             else oddSeries(x, -1);

comment `^` with a double on either side. A whole power is done by repeated squaring, and allows a negative base;
private double procedure dpower(x, y); value x, y; double x, y;
begin
  integer n; double product;
  if x = 0 and y <= 0 then failNoting("invalid operand", "Zero has only positive powers.");
  if (if y < 0 and dabs(x) > 1 then -y * (octalExponent(x) + 1) > 32000 else false) then
  begin
    comment The power may be out of range, and then its reciprocal is zero;
    if y * dln(dabs(x)) < leastLogarithm then go to done
  end;
  if (if dabs(y) > maxint then false else y = integer(y)) then
  begin
    product := 1;
    n := dabs(y);
    for product := if n mod 2 = 1 then product * x else product while n > 1 do
    begin
      x := x * x; n := n div 2
    end;
    if y < 0 and product = 0 then fail("exponent overflow");
    dpower := if y < 0 then 1 / product else product
  end
  else if x < 0 then failNoting("invalid operand", "A negative number has no real power.")
  else if x > 0 then dpower := dexp(y * dln(x));
done:
end dpower;

comment Write a double to 22 significant digits in the manner of outreal, and a space;
procedure outdouble(channel, x); value channel, x; integer channel; double x;
begin
  integer unit, count, point, place; double digits;

  double procedure leadingDigits;
    leadingDigits := dinteger(if point < doubleDigits then x * dpower(10, doubleDigits - point)
                              else x / dpower(10, point - doubleDigits));

  comment The first digit is number 1, and zeros stand on both sides;
  procedure putDigit(n); value n; integer n;
    put(unit, digitZero + (if n < 1 or n > doubleDigits then 0 else digits div dpower(10, doubleDigits - n) mod 10));

  unit := outputUnit(channel);
  if x < 0 then put(unit, minusSign);
  x := dabs(x);
  point := 1;                                   % how many digits stand before it
  if x > 0 then
  begin
    point := entier(octalExponent(x) * log10Of8);
    do
    begin
      point := point + 1; digits := leadingDigits
    end
    until digits < 1@@22;
    count := doubleDigits;
    while digits mod dpower(10, doubleDigits + 1 - count) = 0 do count := count - 1
  end;
  if point > doubleDigits or point < -4 then
  begin
    for place := 1 step 1 until count do
    begin
      if place = 2 then put(unit, decimalPoint);
      putDigit(place)
    end;
    put(unit, exponentMark);
    putInteger(unit, point - 1)
  end
  else
    for place := (if point > 0 then 1 else point) step 1 until (if count > point then count else point) do
    begin
      if place = point + 1 then put(unit, decimalPoint);
      putDigit(place)
    end;
  outterminator(channel)
end outdouble;
