% Writing one item. This is part of editRecords.

ebcdic array numeral[0:numeralRoom + 1];

comment Some characters at the right of the phrase's columns;
procedure putAtRight(text, count); value text, count; pointer text; integer count;
begin
  takeColumns(width);
  replace field by " " for width - count, text for min(count, width)
end putAtRight;

procedure writeField(sort, x, d, text, count); integer sort, count; real x; double d; pointer text;
begin
  real bits; integer i;
  if letter = "U" then
  begin
    pointer p;
    p := if sort >= textSort then text else numeral;
    i := freeLength(sort, x, d, text, count);
    column := * + max(width - i, 0);
    putText(p, i); column := * + 1
  end
  else if sort >= textSort then putAtRight(text, if sort = pointerSort then width else count)
  else
    case letter of
    begin
      "A": "C":
        replace numeral by x;
        putAtRight(numeral[if letter = "A" then max(6 - width, 0) else 0], 6);
      "O":
        takeColumns(6);
        replace field by x;
      "H":
        bits := x;
        for i := 0 step 1 until 11 do replace numeral[i] by bits.[47 - 4 * i:4].[7:48] for 1 with hextoebcdic;
        putAtRight(numeral[max(12 - width, 0)], 12);
      "K":
        bits := x;
        for i := 0 step 1 until 15 do replace numeral[i] by bits.[47 - 3 * i:3] for 1 digits;
        putAtRight(numeral[max(16 - width, 0)], 16);
      "L": putAtRight(numeral, truthText(Boolean(x)));
      else: writeNumber(d, sort = doubleSort)
    end
end writeField;

integer procedure truthText(truth); value truth; Boolean truth;
begin
  if truth then replace numeral by "TRUE" else replace numeral by "FALSE";
  truthText := if truth then 4 else 5
end truthText;

comment A number that does not fit its field fills it with stars;
procedure writeNumber(x, isDouble); value x, isDouble; double x; Boolean isDouble;
begin
  pointer p; integer count, point;
  define withPoint(decimals) = fixedText(p, x, isDouble, decimals, hasCommas) #,
         withExponent = exponentText(p, x, isDouble, places, if letter = "D" then "D" else "E") #;
  p := numeral[1];
  case letter of
  begin
    "I": "J":
      count := wholeText(p, x, hasCommas);
      if letter = "J" then width := count + real(hasDollar);
    "F": count := withPoint(places);
    "D": "E": count := withExponent;
    "R":
      x := shiftedbytens(x, scale);
      count := withPoint(places);
      if (count > width or x ^= 0 and shiftedbytens(dabs(x), places) < 0.5) and width >= places + 6 then
        count := withExponent;
    "G":
      point := if x = 0 then 1 else decimalexponent(dabs(x)) + 1;
      if point < 0 or point > places then count := withExponent
      else
      begin
        count := withPoint(places - point) + 4;
        replace p + (count - 4) by " " for 4
      end
  end;
  if count > width and (p = "0." or p = "-0.") then
  begin
    replace p + 1 by p for real(p = "-");
    p := * + 1; count := * - 1
  end;
  if hasDollar then
  begin
    p := * - 1; count := * + 1;
    replace p by "$"
  end;
  if count <= width and count < numeralRoom then putAtRight(p, count)
  else
  begin
    takeColumns(width);
    replace field by "*" for width
  end
end writeNumber;

comment How many characters show all of an item. Unless it is a text, they are left in the numeral;
integer procedure freeLength(sort, x, d, text, count); integer sort, count; real x; double d; pointer text;
  freeLength := if sort = pointerSort then beforeNul(text)
                else if sort >= textSort then count
                else if sort = truthSort then truthText(Boolean(x))
                else freeText(numeral, d, sort = doubleSort);

comment Whether a name has been written, and its value is yet to come;
Boolean followsName;

comment An item goes on a new record if it does not fit this one;
procedure writeFreely(sort, x, d, text, count); integer sort, count; real x; double d; pointer text;
begin
  pointer p; integer length;
  p := if sort >= textSort then text else numeral;
  length := freeLength(sort, x, d, text, count);
  comment A name leaves room for its value beside it;
  if column > 0 and planInRow = 0 and not followsName then
    if column + length + (if sort = nameSort then 20 else 1) > recordLength(f) then anotherRecord;
  putText(p, length);
  if followsName := sort = nameSort then
  begin
    takeColumns(1); replace field by "="
  end
  else
  begin
    if planStyle = withCommas and column < room then
    begin
      takeColumns(1); replace field by ","
    end;
    column := * + 1
  end
end writeFreely;
