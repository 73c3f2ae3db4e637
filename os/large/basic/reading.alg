% Reading one item. This is part of editRecords.

comment Some characters, of which a text takes as many as it has room for, and blanks for the rest;
procedure storeCharacters(source, length, sort, text, count); value source, length;
  pointer source, text; integer length, sort, count;
  if sort = stringSort then replace text by source for count := min(length, roomat(text))
  else replace text by source for min(length, count), " " for if sort = textSort then count - length else 0;

procedure storeNumber(source, length, places, d); value source, length, places;
  pointer source; integer length, places; double d;
begin
  double x; Boolean isBad;
  x := numberAt(source, length, places, isBad);
  if isBad then badData;
  d := if letter = "R" then shiftedbytens(x, scale) else x
end storeNumber;

comment A field that is all blank is zero. Blanks after the last that a line has are no part of any number;
procedure readField(sort, x, d, text, count); integer sort, count; real x; double d; pointer text;
begin
  truthset octalDigit("01234567 "), hexDigit(octalDigit or "89ABCDEFabcdef");
  integer length, digit, i; real bits;
  if letter = "O" then width := 6;
  if letter = "J" or letter = "U" then readFreely(sort, x, d, text, count)
  else
  begin
    takeColumns(width);
    length := max(min(column, written) - (column - width), 0);
    if sort >= textSort then storeCharacters(field, width, sort, text, count)
    else
      case letter of
      begin
        "A": "O": storeword(x, real(field + max(width - 6, 0), min(width, 6)));
        "C":
          replace numeral by field + max(width - 6, 0) for min(width, 6), " " for 6;
          storeword(x, real(numeral[0], 6));
        "H": "K":
          if not (if letter = "H" then field in hexDigit for length else field in octalDigit for length) then badData;
          for i := 0 step 1 until length - 1 do
          begin
            digit := integer(field + i, 1) + (if field + i > "9" then 9 else 0);
            bits := if letter = "H" then 0 & bits[47:44] & digit[3:4] else 0 & bits[47:45] & digit[2:3]
          end;
          storeword(x, bits);
        "L":
          scan field:field for length:length while = " ";
          x := real(if length = 0 then false else field = "T" or field = "t");
        else: if field = " " for length then x := 0 else storeNumber(field, length, places, d)
      end
  end
end readField;

comment Commas, blanks and the ends of records separate items. An item with nothing before its comma keeps its value, a
        slash begins a remark to the end of the record, and a star ends the statement;
procedure readFreely(sort, x, d, text, count); integer sort, count; real x; double d; pointer text;
begin
  truthset space(" " 48"09"), separator(space or ",");
  pointer item; integer length, left;
  define next = (start + column) #;

  procedure passBlanks;
  begin
    scan next for left:written - column while in space;
    column := max(column, written - left)
  end passBlanks;

  passBlanks;
  while (if column >= written then true else next = "/") do
  begin
    anotherRecord; passBlanks
  end;
  if next = "*" then go to complete;
  if next = """ then
  begin
    item := next + 1;
    scan item for left:written - column - 1 until = """;
    if left = 0 then badData;
    length := written - column - 1 - left; column := * + length + 2;
    if sort >= textSort then storeCharacters(item, length, sort, text, count)
    else if length > 6 then badData
    else storeword(x, real(item, length))
  end
  else if next ^= "," then
  begin
    item := next;
    scan item for left:written - column until in separator;
    length := written - column - left; column := * + length;
    if sort >= textSort then storeCharacters(item, length, sort, text, count)
    else if sort = truthSort and item in alpha and item > "9" then x := real(item = "T" or item = "t")
    else storeNumber(item, length, 0, d)
  end;
  passBlanks;
  if (if column < written then next = "," else false) then column := * + 1
end readFreely;
