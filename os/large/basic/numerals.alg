% Numbers as characters. Each procedure that writes one at a pointer gives how many characters it took.

comment A numeral needs no more room than this;
define numeralRoom = 400 #;

comment A number is taken apart into so many digits;
define mostDigits = 22 #;

integer procedure digitsIn(n); value n; real n;
begin
  n := abs(integer(n));
  do digitsIn := * + 1 until (n := * div 10) = 0
end digitsIn;

comment The last few digits of a whole number, of which there may be up to 24;
procedure putDigits(p, n, count); value p, n, count; pointer p; double n; integer count;
begin
  n := dabs(dinteger(n));
  if count > 12 then replace p:p by n div 1@@12 for count - 12 digits;
  replace p by n mod 1@@12 for min(count, 12) digits
end putDigits;

comment Round some digits so that only the first few are not zero. A carry out of the first moves the point;
procedure keepDigits(figures, count, point); value figures, count; pointer figures; integer count, point;
  if count < 0 then replace figures by "0" for mostDigits
  else if count < mostDigits then
  begin
    Boolean carries;
    carries := figures + count >= "5";
    replace figures + count by "0" for mostDigits - count;
    while carries and count > 0 do
    begin
      count := * - 1;
      carries := figures + count = "9";
      replace figures + count by integer(figures + count, 1) + 1 for 1 digits
    end;
    if carries then
    begin
      replace figures by "1"; point := * + 1
    end
  end keepDigits;

comment Put a number's digits at a pointer, and give how many of them stand before its point. A single has barely more
        than eleven, so it is rounded to those unless more are wanted;
integer procedure analysed(x, isDouble, figures); value x, isDouble, figures; double x; Boolean isDouble; pointer figures;
begin
  integer point;
  x := dabs(x); point := 1;
  if x ^= 0 then
  begin
    point := decimalexponent(x) + 1;
    x := dinteger(shiftedbytens(x, mostDigits - point));
    if x >= 1@@22 then
    begin
      x := * / 10; point := * + 1
    end
  end;
  putDigits(figures, x, mostDigits);
  if not isDouble then keepDigits(figures, 12, point);
  analysed := point
end analysed;

comment The twelfth digit of a single is unsure, so it is not left to decide a tie further left;
procedure roundFigures(figures, count, isDouble, point); value figures, count, isDouble;
  pointer figures; integer count, point; Boolean isDouble;
begin
  integer before;
  before := point;
  if count < 11 and not isDouble then keepDigits(figures, 11, point);
  keepDigits(figures, count + (point - before), point)
end roundFigures;

comment With so many places after the point, or with no point if that is negative;
integer procedure fixedText(p, x, isDouble, places, hasCommas); value p, x, isDouble, places, hasCommas;
  pointer p; double x; Boolean isDouble, hasCommas; integer places;
begin
  ebcdic array figures[0:mostDigits - 1]; integer point, i; pointer q;
  q := p;
  point := analysed(x, isDouble, figures);
  roundFigures(figures, point + max(places, 0), isDouble, point);
  if point > 100 then fixedText := numeralRoom
  else
  begin
    if x < 0 and figures ^= "0" for mostDigits then replace q:q by "-";
    if point <= 0 then replace q:q by "0";
    for i := min(point, 0) step 1 until point + max(places, 0) - 1 do
    begin
      if i = point then replace q:q by "."
      else if hasCommas and i > 0 and i < point and (point - i) mod 3 = 0 then replace q:q by ",";
      if i >= 0 and i < mostDigits then replace q:q by figures[i] for 1 else replace q:q by "0"
    end;
    if places = 0 then replace q:q by ".";
    fixedText := delta(p, q)
  end
end fixedText;

integer procedure wholeText(p, x, hasCommas); value p, x, hasCommas; pointer p; double x; Boolean hasCommas;
begin
  pointer q;
  x := dinteger(x);
  if hasCommas or dabs(x) > maxint then wholeText := fixedText(p, x, true, -1, hasCommas)
  else
  begin
    replace q:p by "-" for real(x < 0), integer(x) for * digits;
    wholeText := delta(p, q)
  end
end wholeText;

comment As in 1.50E+03, with this letter;
integer procedure exponentText(p, x, isDouble, places, letter); value p, x, isDouble, places, letter;
  pointer p; double x; Boolean isDouble; integer places, letter;
begin
  ebcdic array figures[0:mostDigits - 1]; integer point; pointer q;
  point := analysed(x, isDouble, figures);
  roundFigures(figures, places + 1, isDouble, point);
  replace q:p by "-" for real(x < 0), figures for 1, ".", figures[1] for min(places, mostDigits - 1),
                 "0" for places - (mostDigits - 1), letter.[7:48] for 1, (if point < 1 then "-" else "+").[7:48] for 1,
                 point - 1 for max(digitsIn(point - 1), 2) digits;
  exponentText := delta(p, q)
end exponentText;

comment In as few characters as show all its digits;
integer procedure freeText(p, x, isDouble); value p, x, isDouble; pointer p; double x; Boolean isDouble;
begin
  ebcdic array figures[0:mostDigits - 1]; integer point, count;
  if (if dabs(x) < (if isDouble then 1@@22 else 1@@12) then x = dinteger(x) else false) then
    freeText := wholeText(p, x, false)
  else
  begin
    point := analysed(x, isDouble, figures);
    count := if isDouble then mostDigits - 1 else 11;
    keepDigits(figures, count, point);
    while figures[count - 1] = "0" do count := * - 1;
    freeText := if point > -4 and point <= 11 then fixedText(p, x, isDouble, max(count - point, 1), false)
                else exponentText(p, x, isDouble, max(count - 1, 1), if isDouble then "D" else "E")
  end
end freeText;

comment The number in some characters, which has so many places unless it has a point. Blanks around it do not count,
        and those among its digits are zeros;
double procedure numberAt(p, count, places, isBad); value p, count, places;
  pointer p; integer count, places; Boolean isBad;
begin
  truthset digit("0123456789 "), exponentLetter("@EeDd");
  integer power, exponent; double x; Boolean isNegative, isSmall, hasPoint, hasDigits;

  define nextIs(test) = (if count > 0 then p test else false) #;

  procedure pass;
  begin
    p := * + 1; count := * - 1
  end pass;

  Boolean procedure minus;
  begin
    scan p:p for count:count while = " ";
    if (minus := nextIs(= "-")) or nextIs(= "+") then pass;
    scan p:p for count:count while = " "
  end minus;

  procedure gather;
    while nextIs(in digit) do
    begin
      if x < 1@@22 then x := 10 * x + integer(p, 1) else power := * + 1;
      if hasPoint then power := * - 1;
      hasDigits := true;
      pass
    end gather;

  isNegative := minus;
  gather;
  if hasPoint := nextIs(= ".") then
  begin
    pass; gather
  end
  else power := * - places;
  if nextIs(in exponentLetter) then
  begin
    if p = "@" and not hasDigits then
    begin
      x := 1; hasDigits := true
    end;
    while nextIs(in exponentLetter) do pass;
    isSmall := minus;
    hasDigits := hasDigits and nextIs(in digit);
    while nextIs(in digit) do
    begin
      exponent := min(10 * exponent + integer(p, 1), 99999); pass
    end;
    power := if isSmall then power - exponent else power + exponent
  end;
  isBad := count > 0 or not hasDigits or power > 20000;
  if not isBad and power > -20000 then numberAt := shiftedbytens(if isNegative then -x else x, power)
end numberAt;
