% Reading one field. This is part of editRecords.

comment The next few characters, at the right of a word. Of more than eight, only the last eight stay;
word procedure readCharacters(count); value count; integer count;
begin
  word packed;
  if count = 8 and column mod 8 = 0 and column < 8 * words then
  begin
    packed := record[column div 8]; column := column + 8
  end
  else
    for count := count - 1 while count >= 0 do
    begin
      packed.[47:42] := packed; packed.[5:6] := characterAt(column);
      column := column + 1
    end;
  readCharacters := packed
end readCharacters;

comment The column after the field that is being read;
integer fieldEnd;

define pastField = -1 #, current = (if column < fieldEnd then characterAt(column) else pastField) #,
       isNumeral(c) = (c >= 0 and c <= 9) #;

procedure skipBlanks;
  while current = sixBitBlank do column := column + 1;

real procedure readField;
begin
  real x;
  fieldEnd := column + larger(width, 0);
  if code = octalPhrase then x := readCharacters(8)
  else if code = alphaPhrase then x := readCharacters(width).[35:36]
  else if code = logicalPhrase then
  begin
    skipBlanks;
    if current = sixBitT then x := 1
  end
  else
  begin
    skipBlanks;
    x := readNumeral(true);
    if current != pastField then badData("input is not a number, in column");
    if code = realPhrase then x := timesTenTo(x, scale)
  end;
  column := fieldEnd;
  readField := x
end readField;

comment In a field of fixed width blanks are zeros, and a number without a point has the phrase's places;
real procedure readNumeral(fixed); value fixed; Boolean fixed;
begin
  integer digit, power, exponent; real x; double digits; Boolean negative, negativeExponent, hasPoint, hasDigits;

  Boolean procedure signed;
    if current = sixBitMinus or current = sixBitPlus or current = sixBitAmpersand then
    begin
      signed := current = sixBitMinus;
      column := column + 1;
      skipBlanks
    end signed;

  integer procedure nextDigit;
  begin
    integer c;
    c := current;
    if c = sixBitBlank and fixed then c := 0;
    if isNumeral(c) then column := column + 1;
    nextDigit := if isNumeral(c) then c else pastField
  end nextDigit;

  procedure gather;
    for digit := nextDigit while digit != pastField do
    begin
      if digits < 1@@22 then digits := 10 * digits + digit else power := power + 1;
      if hasPoint then power := power - 1;
      hasDigits := true
    end gather;

  negative := signed;
  gather;
  hasPoint := current = sixBitPoint and code != integerPhrase;
  if hasPoint then
  begin
    column := column + 1;
    gather
  end
  else if fixed and hasDigits then power := power - places;
  comment The B5500 did not look at what stood in the column of an E field's ten, and old data has other marks there;
  if (current = sixBitTen or current = sixBitE and hasDigits) and code != integerPhrase
     or code = exponentPhrase and hasPoint and column = fieldEnd - 4 and current != sixBitMinus then
  begin
    if not (hasDigits or hasPoint) then digits := 1;
    column := column + 1;
    skipBlanks;
    negativeExponent := signed;
    for digit := nextDigit while digit != pastField do exponent := smaller(10 * exponent + digit, 1000);
    power := if negativeExponent then power - exponent else power + exponent
  end
  else if not (fixed or hasDigits) then badData("input is not a number, in column");
  x := timesTenTo(digits, power);
  readNumeral := if negative and x != 0 then -x else x
end readNumeral;

comment Commas, blanks and the ends of cards separate items. An item with nothing before its comma keeps its value, a
        slash begins a remark to the end of the card, and a star ends the statement;
procedure readFreely(item); real item;
begin
  real x; integer start, count;
  fieldEnd := 8 * words;
  skipBlanks;
  while current = pastField or current = sixBitSlash do
  begin
    anotherRecord;
    fieldEnd := 8 * words;
    skipBlanks
  end;
  if current = sixBitStar then go to complete;
  if current != sixBitComma then
  begin
    if current = sixBitQuote then
    begin
      start := column := column + 1;
      do column := column + 1 until current = sixBitQuote or current = pastField;
      if current = pastField or column - start > 8 then badData("input is not a string of one word, in column");
      count := column - start; column := start;
      x := readCharacters(count);
      column := column + 1
    end
    else if current = sixBitPercent then        % which begins a number in octal
    begin
      for column := column + 1 while current >= 0 and current <= 7 do x := INSR(INSR(0, x, 47, 45), current, 2, 3)
    end
    else x := readNumeral(false);
    start := column;
    skipBlanks;
    if column = start and not (current = pastField or current = sixBitComma or current = sixBitStar
                               or current = sixBitSlash) then badData("input is not a number, in column");
    item := x
  end;
  if current = sixBitComma then column := column + 1
end readFreely;
