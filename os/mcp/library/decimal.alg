% Rounding reals to a fixed number of decimal digits, for the procedures and formats that ask for so many places.
%
% A real has barely more than eleven digits, so scaling it by powers of ten would spoil the last of them. Instead its
% mantissa is carried as eighteen digits in two integers, and its power of eight is worked off a little at a time.

define significantDigits = 11 #, billion = 1000000000 #,
       mantissaOf(x) = x.mantissaBits #,
       exponentOf(x) = (if x.exponentSignBits = 1 then -x.exponentBits else x.exponentBits) #;

comment The magnitude of x, which is not zero, is about high.low times 10 to the power. Both have nine digits;
procedure toDecimal(x, high, low, power); value x; real x; integer high, low, power;
begin
  integer h, l, p, eights, factor;
  h := mantissaOf(x);
  eights := exponentOf(x);
  do
  begin
    while h >= billion do
    begin
      l := (h mod 10 * billion + l) div 10; h := h div 10; p := p + 1
    end;
    while h < billion div 10 do
    begin
      h := 10 * h + l div (billion div 10); l := l mod (billion div 10) * 10; p := p - 1
    end;
    factor := if eights >= 3 or eights <= -3 then 512 else if eights = 0 then 1 else 8;
    if eights > 0 then
    begin
      h := h * factor + l * factor div billion; l := l * factor mod billion;
      eights := eights - LOG2(factor) div 3
    end
    else if eights < 0 then
    begin
      l := (h mod factor * billion + l) div factor; h := h div factor;
      eights := eights + LOG2(factor) div 3
    end
  end
  until factor = 1;
  high := h; low := l; power := p
end toDecimal;

comment Those eighteen digits, rounded to the eleven that mean something. A carry may make them twelve;
define roundedDigits(high, low) = (100 * high + (low + 5000000) div 10000000) #;
