% Simula's texts.
%
% A text is one word: a reference to a small record, with the position beside it. So each variable has a position of its
% own, and notext is zero. The record says which part of a row of characters the text has, and several may share a row.
% The row's first word has its length, and whether it is a constant.

define isNotext(t) = (RTAG(t) = operandTag) #,
       charactersPassed(t) = t.[19:20] #,
       charactersOf(t) = LDAT(t, 1) #,
       offsetOf(t) = LDAT(t, 0).[39:20] #,      % in the row, whose first word takes six
       lengthOf(t) = (if isNotext(t) then 0 else LDAT(t, 0).[19:20]) #,
       constantBit(row) = row[0].[20:1] #, rowLength(row) = row[0].[19:20] #,
       longestText = 1048569 #, sixBlanks = 4"202020202020" #;

comment A new text for some characters of a row, with its position at the first;
control word procedure textIn(row, offset, count); value row, offset, count; word row; integer offset, count;
begin
  word record, t;
  record := ALOC(textRecord, 2);
  record[0] := INSR(count, offset, 39, 20); record[1] := row;
  t.isObjectBits := 1; t.recordBits := address(record);
  textIn := STAG(t, softwareTag)
end textIn;

comment A new text of blanks;
word procedure newtext(count); value count; integer count;
  if count < 0 or count > longestText then failNoting("invalid text", "A text has from 0 to 1,048,569 characters.")
  else if count > 0 then
  begin
    word row;
    row := ALOC(charactersRecord, 1 + wordsFor(count));
    row[0] := count;
    fillRow(row, 1, sixBlanks);
    newtext := textIn(row, 6, count)
  end newtext;

comment A pointer, for the string operators. It leads to the descriptor in the text's record, as if that were a mom;
word procedure pointerInto(t); value t; word t;
begin
  word p;
  p := charactersOf(t);
  presentBit(p) := 0; indexedBit(p) := 1; elementSize(p) := pointerSize;
  extent(p) := offsetOf(t); address(p) := t.recordBits + 1;
  pointerInto := p
end pointerInto;

word procedure textOfString(s); value s; word s;
begin
  word t;
  textOfString := t := newtext(stringLength(s));
  TUND(pointerInto(t), SKIP(s, 0), stringLength(s))
end textOfString;

comment The table that a program keeps its constant texts in;
word procedure newconstants(count); value count; integer count;
  newconstants := newRow(count);

comment The text of one of the program's strings, which is made when it is first wanted;
word procedure textconstant(table, number, s); value table, number, s; word table, s; integer number;
begin
  word row;
  if isNotext(table[number]) then
  begin
    table[number] := textOfString(s);
    row := charactersOf(table[number]); constantBit(row) := 1
  end;
  textconstant := table[number]
end textconstant;

integer procedure textlength(t); value t; word t;
  textlength := lengthOf(t);

integer procedure textposition(t); value t; word t;
  textposition := charactersPassed(t) + 1;

integer procedure textstart(t); value t; word t;
  textstart := if isNotext(t) then 1 else offsetOf(t) - 5;

Boolean procedure textisconstant(t); value t; word t;
  if isNotext(t) then textisconstant := true
  else
  begin
    word row;
    row := charactersOf(t);
    textisconstant := constantBit(row) = 1
  end textisconstant;

word procedure maintext(t); value t; word t;
  if not isNotext(t) then
  begin
    word row;
    row := charactersOf(t);
    maintext := textIn(row, 6, rowLength(row))
  end maintext;

word procedure subtext(t, first, count); value t, first, count; word t; integer first, count;
  if first < 1 or count < 0 or first + count > lengthOf(t) + 1 then
    failNoting("invalid index", "A subtext must lie within its text.")
  else if count > 0 then subtext := textIn(charactersOf(t), offsetOf(t) + first - 1, count);

comment The same text with another position. One that lies outside it is taken to be just after its end;
word procedure positioned(t, position); value t, position; word t; integer position;
begin
  charactersPassed(t) := if position < 1 or position > lengthOf(t) then lengthOf(t) else position - 1;
  positioned := t
end positioned;

comment The same text with its position one further on. It must have a character there;
word procedure advanced(t); value t; word t;
begin
  charactersPassed(t) := charactersPassed(t) + 1;
  advanced := t
end advanced;

define requireMore(t) =
  if charactersPassed(t) >= lengthOf(t) then failNoting("invalid index", "The text has no more characters.") #;

procedure requireVariable(t); value t; word t;
  if textisconstant(t) then failNoting("invalid text", "A constant text cannot be changed. Change a copy of it.");

comment The character at a text's position;
word procedure characterat(t); value t; word t;
begin
  integer place; word row;
  requireMore(t);
  row := charactersOf(t); place := offsetOf(t) + charactersPassed(t);
  characterat := characterIn(row, place)
end characterat;

procedure setcharacter(t, c); value t, c; word t, c;
begin
  integer place; word row;
  requireMore(t);
  row := charactersOf(t); place := offsetOf(t) + charactersPassed(t);
  if constantBit(row) = 1 then requireVariable(t);
  characterIn(row, place) := c
end setcharacter;

comment Copy the characters of one text into another, fill the rest with blanks, and give that one;
word procedure assigntext(t, source); value t, source; word t, source;
begin
  integer count;
  assigntext := t;
  count := lengthOf(source);
  if count > lengthOf(t) then failNoting("invalid text", "The text is too short for the one that is assigned to it.");
  if not isNotext(t) then
  begin
    requireVariable(t);
    if count > 0 then
    begin
      comment Characters are moved from the left, so one that is written must not be read later;
      if SAME(charactersOf(t), charactersOf(source)) and offsetOf(t) > offsetOf(source) then
        source := joinedtexts(source, 0);
      TUND(pointerInto(t), pointerInto(source), count)
    end;
    if count < lengthOf(t) then TUND(SKIP(pointerInto(t), count), sixBlanks, lengthOf(t) - count)
  end
end assigntext;

comment A new text with the characters of two others;
word procedure joinedtexts(first, second); value first, second; word first, second;
begin
  word t;
  joinedtexts := t := newtext(lengthOf(first) + lengthOf(second));
  if not isNotext(first) then TUND(pointerInto(t), pointerInto(first), lengthOf(first));
  if not isNotext(second) then TUND(SKIP(pointerInto(t), lengthOf(first)), pointerInto(second), lengthOf(second))
end joinedtexts;

comment Negative, zero or positive, as the first text comes before the second in a dictionary, equals it or comes after;
integer procedure comparetexts(first, second); value first, second; word first, second;
begin
  integer count;
  count := if lengthOf(first) < lengthOf(second) then lengthOf(first) else lengthOf(second);
  comparetexts := if (if count = 0 then true else CEQD(pointerInto(first), pointerInto(second), count))
                  then lengthOf(first) - lengthOf(second)
                  else if CLSD(pointerInto(first), pointerInto(second), count) then -1 else 1
end comparetexts;

comment Whether two texts have the very same characters, and not just equal ones;
Boolean procedure sametext(first, second); value first, second; word first, second;
  sametext := if isNotext(first) or isNotext(second) then isNotext(first) and isNotext(second)
              else SAME(charactersOf(first), charactersOf(second)) and SAME(LDAT(first, 0), LDAT(second, 0));

comment How long a text is without the blanks at its end;
integer procedure strippedlength(t); value t; word t;
  if not isNotext(t) then
  begin
    integer first, last; word row;
    row := charactersOf(t); first := offsetOf(t); last := first + lengthOf(t) - 1;
    while (if last < first then false else characterIn(row, last) = blank) do
      last := last - (if last mod 6 = 5 and SAME(row[last div 6], sixBlanks) then 6 else 1);
    if last >= first then strippedlength := last - first + 1
  end strippedlength;

comment Character i of a text, counting from 0;
integer procedure textCharacter(t, i); value t, i; word t; integer i;
begin
  word row;
  row := charactersOf(t); i := offsetOf(t) + i;
  textCharacter := characterIn(row, i)
end textCharacter;
