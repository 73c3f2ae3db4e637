% Writing one field. This is part of editRecords. A number is set down from its right end, as its digits come.

comment The column before the characters that the field has so far;
integer cursor;

comment The lowest characters of a word;
procedure writeCharacters(packed, count); value packed, count; word packed; integer count;
  if count = 8 and column = 8 * words and words < room then
  begin
    record[words] := packed; words := words + 1; column := column + 8
  end
  else
    for count := count - 1 while count >= 0 do
    begin
      setCharacter(column, packed.[6 * count + 5:6]); column := column + 1
    end writeCharacters;

comment Put a character before those that the field has. If there is no room, only the cursor moves, which shows the
        overflow;
procedure prefix(code); value code; integer code;
begin
  if cursor >= column then setCharacter(cursor, code);
  cursor := cursor - 1
end prefix;

comment A value that does not fit its field fills it with stars;
procedure writeField(x); value x; real x;
begin
  define lettersOfTrue = 4"CE9D15" #, lettersOfFalse = 4"16463C95" #;
  integer count;
  if width < 0 then width := 0;
  if code = octalPhrase then writeCharacters(x, 8)
  else if code = alphaPhrase or code = logicalPhrase then
  begin
    count := if code = alphaPhrase then 6 else if Boolean(x) then 4 else 5;
    if code = logicalPhrase then
    begin
      x := if Boolean(x) then lettersOfTrue else lettersOfFalse;
      if width < count then x := x.[6 * count - 1:6 * width]
    end;
    if width > count then column := column + width - count else count := width;
    writeCharacters(x, count)
  end
  else
  begin
    cursor := column + width - 1;
    if code = integerPhrase then writeInteger(x)
    else if code = exponentPhrase then writeWithExponent(x)
    else if code = realPhrase then writeEitherWay(timesTenTo(x, scale))
    else writeWithPoint(x);
    if cursor < column - 1 then
      for cursor := column step 1 until column + width - 1 do setCharacter(cursor, sixBitStar);
    column := column + width
  end
end writeField;

procedure writeInteger(x); value x; real x;
  if abs(x) > maxint then cursor := column - 2
  else
  begin
    x := integer(x);
    writeDigits(abs(x), 0, 1, -1);
    if x < 0 then prefix(sixBitMinus)
  end writeInteger;

comment A number and then some zeros, with at least so many digits in all, and so many of them after a point;
procedure writeDigits(number, zeros, least, fraction); value number, zeros, least, fraction;
  integer number, zeros, least, fraction;
begin
  integer count;
  while number > 0 or count < least do
  begin
    if count = fraction then prefix(sixBitPoint);
    if count < zeros then prefix(0)
    else
    begin
      prefix(number mod 10); number := number div 10
    end;
    count := count + 1
  end;
  if count = fraction then prefix(sixBitPoint)
end writeDigits;

comment The eleven digits of the number last analysed, and how many of them stand before its point;
integer mantissa, point;

comment Find the decimal mantissa and point of a number's magnitude;
procedure analyse(x); value x; real x;
begin
  integer high, low;
  mantissa := 0; point := 1;
  if x != 0 then
  begin
    toDecimal(x, high, low, point);
    mantissa := roundedDigits(high, low);
    point := point + significantDigits - 2;
    carry
  end
end analyse;

comment Rounding may have made the mantissa a digit too long;
procedure carry;
  if mantissa >= 100 * billion then
  begin
    mantissa := mantissa div 10; point := point + 1
  end carry;

comment Round the mantissa so that only its first few digits matter;
procedure keep(count); value count; integer count;
begin
  integer unit;
  if count < 0 then mantissa := 0
  else if count < significantDigits then
  begin
    unit := expi(10, significantDigits - count);
    mantissa := (mantissa + unit div 2) div unit * unit;
    carry
  end
end keep;

comment The mantissa's first few digits, with zeros for those that it lacks;
procedure writeMantissa(count, least); value count, least; integer count, least;
  if count >= significantDigits then writeDigits(mantissa, count - significantDigits, least, places)
  else writeDigits(if count <= 0 then 0 else mantissa div expi(10, significantDigits - count), 0, least, places);

comment The zero before the point is left out if there is no room for it;
procedure writeWithPoint(x); value x; real x;
begin
  Boolean negative;
  analyse(x);
  keep(point + places);
  negative := x < 0 and mantissa > 0;
  writeMantissa(point + places, if width > places + real(negative) + 1 or places = 0 then places + 1 else places);
  if negative then prefix(sixBitMinus)
end writeWithPoint;

procedure writeWithExponent(x); value x; real x;
begin
  analyse(x);
  keep(places + 1);
  writeDigits(abs(point - 1), 0, 2, -1);
  prefix(if point < 1 then sixBitMinus else sixBitPlus);
  prefix(sixBitTen);
  writeMantissa(places + 1, places + 1);
  if x < 0 then prefix(sixBitMinus)
end writeWithExponent;

comment With a point, unless the number would not fit or would lose all its digits, and there is room for an exponent;
procedure writeEitherWay(x); value x; real x;
begin
  integer signs;
  analyse(x);
  if x < 0 then signs := 1;
  if (point + 1 + places + signs > width or 1 - point > places) and width >= places + 6 + signs then
    writeWithExponent(x)
  else writeWithPoint(x)
end writeEitherWay;

comment In as few columns as show all its digits, and then a comma, so that it can be read again;
procedure writeFreely(x); value x; real x;
begin
  analyse(x);
  places := significantDigits - 1;
  while places > 0 and mantissa mod expi(10, significantDigits - places) = 0 do places := places - 1;
  if isWhole(x) then
  begin
    code := integerPhrase; width := point
  end
  else if point > -4 and point <= places then
  begin
    code := realPhrase; places := places + 1 - point; width := larger(point, 1) + 1 + places
  end
  else
  begin
    code := exponentPhrase; width := places + 6
  end;
  if x < 0 then width := width + 1;
  if column > 0 and column + width >= 8 * declared then anotherRecord;
  writeField(x);
  writeCharacters(sixBitComma, 1);
  column := column + 1
end writeFreely;
