% What Scheme's library cannot do for itself: end a task with a report, and convert reals in double precision.

comment End the running task with a report. The cause is a string, and the explanation a Scheme list of so many bytes;
procedure schemefault(cause, bytes, count); value cause, bytes, count; word cause, bytes; integer count;
begin
  integer i; word explanation;
  explanation := newtext(count);
  for i := 1 step 1 until count do
  begin
    setcharacter(positioned(explanation, i), CAR(bytes));
    bytes := CDR(bytes)
  end;
  failNoting(cause, if count > 0 then explanation else noDetail)
end schemefault;

comment A positive real is 0.digits times ten to some power. Part 0 is that power, part 1 the digits before the last
        ten, and part 2 those ten;
integer procedure decimalpart(x, part); value x, part; real x; integer part;
begin
  integer count, point; double digits;
  digits := shortestDigits(x, count, point);
  decimalpart := if part = 0 then point else if part = 1 then digits div tenTo(10) else digits mod tenTo(10)
end decimalpart;

comment The real that is nearest to some digits and then so many more, times a power of ten;
real procedure decimalreal(leading, trailing, count, power); value leading, trailing, count, power;
  integer leading, trailing, count, power;
  decimalreal := timesTenTo(leading * tenTo(count) + trailing, power);
