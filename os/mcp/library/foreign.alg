% What other systems gave their programs for input and output. Those that name no channel use 0 and 1.

% jff-algol

comment End the line;
procedure newline(channel); value channel; integer channel;
  outstring(channel, "\n");

comment Write n spaces on channel 1;
procedure space(n); value n; integer n;
begin
  for n := n step -1 until 1 do put(outputUnit(1), blank);
  showIfAlone
end space;

% The Electrologica X1 and X8

comment End the line: new line, carriage return;
procedure nlcr;
  newline(1);

comment Write a tab;
procedure tab;
  outstring(1, "\t");

comment Write a string on channel 1;
procedure printtext(text); string text;
  outstring(1, text);

comment Write a number on channel 1, with nothing after it;
procedure print(x); value x; real x;
begin
  if isWhole(x) then putInteger(outputUnit(1), x) else putReal(outputUnit(1), x);
  showIfAlone
end print;

comment The next number on channel 0;
real procedure read;
  read := readNumber(0, false);

comment Write a sign, x with n places before the point and m after it, and a space;
procedure fixt(n, m, x); value n, m, x; integer n, m; real x;
  putFixed(n, m, x, if x < 0 then minusSign else plusSign);

comment Like fixt, with a space for the sign;
procedure absfixt(n, m, x); value n, m, x; integer n, m; real x;
  putFixed(n, m, abs(x), blank);

comment Write a sign, a point, n digits, an exponent of m places, and a space;
procedure flot(n, m, x); value n, m, x; integer n, m; real x;
begin
  integer unit, digits, count, point, i;
  unit := outputUnit(1);
  if n < 1 or n > 13 then n := 13;
  roundToDigits(x, n, digits, count, point);
  put(unit, if x < 0 then minusSign else plusSign);
  put(unit, decimalPoint);
  for i := 1 step 1 until n do put(unit, digitAt(digits, count, i));
  put(unit, exponentMark);
  put(unit, if point < 0 then minusSign else plusSign);
  if m > 2 then put(unit, blank);
  if m > 1 and abs(point) < 10 then put(unit, blank);
  outinteger(1, abs(point))
end flot;

comment What does not fit its places is written by flot;
private procedure putFixed(n, m, x, mark); value n, m, x, mark; integer n, m, mark; real x;
begin
  integer unit, digits, count, point, i;
  unit := outputUnit(1);
  roundToDigits(x, significantDigits, digits, count, point);
  roundToDigits(x, point + m, digits, count, point);
  if n < 0 or m < 0 or n + m > 21 or point > n then flot(13, 3, x)
  else
  begin
    if point < 0 then
    begin
      count := count - point; point := 0
    end;
    if point = 0 and m = 0 then
    begin
      count := count + 1; point := 1
    end;
    for i := point + 1 step 1 until n do put(unit, blank);
    put(unit, mark);
    for i := 1 step 1 until point + m do
    begin
      if i = point + 1 then put(unit, decimalPoint);
      put(unit, digitAt(digits, count, i))
    end;
    outterminator(1)
  end
end putFixed;

comment To as many digits as are wanted, or as a real has, the magnitude of x is 0.digits times ten to the point.
        There are count digits;
private procedure roundToDigits(x, wanted, digits, count, point); value x, wanted;
  real x; integer wanted, digits, count, point;
begin
  integer high, low, power, scale;
  digits := count := point := 0;
  if x != 0 and wanted >= 0 then
  begin
    toDecimal(x, high, low, power);
    count := if wanted < significantDigits then wanted else significantDigits;
    scale := expi(10, significantDigits - count);
    digits := (100 * high + low div 10000000 + scale div 2) div scale;
    if scale = 1 and low mod 10000000 >= 5000000 then digits := digits + 1;
    point := power + 9;
    if digits = expi(10, count) then
    begin
      count := count + 1; point := point + 1
    end
  end
end roundToDigits;

comment The character of digit i of so many, counting from the left. Past the last there are zeros;
private integer procedure digitAt(digits, count, i); value digits, count, i; integer digits, count, i;
  if i > count or count - i > significantDigits then digitAt := digitZero
  else digitAt := digitZero + digits div expi(10, count - i) mod 10;

% Racket

comment Write a string on channel 1;
procedure prints(text); string text;
  printtext(text);

comment Write a string on channel 1, and end the line;
procedure printsln(text); string text;
begin
  printtext(text); nlcr
end printsln;

comment Write a number on channel 1, with nothing after it;
procedure printn(x); value x; real x;
  print(x);

comment Write a number on channel 1, and end the line;
procedure printnln(x); value x; real x;
begin
  print(x); nlcr
end printnln;

% OS/360

comment Action 14 ends n lines and 15 a page. 6, 8 and 12, which set up a printer, do nothing. Others are faults;
procedure sysact(channel, action, n); value channel, action, n; integer channel, action, n;
  if action = 14 then
  begin
    for n := n step -1 until 1 do newline(channel)
  end
  else if action = 15 then outstring(channel, "\n\f")
  else if action != 6 and action != 8 and action != 12 then failNoting("sysact has no action", action);
