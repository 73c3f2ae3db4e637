% Array rows, and the rest of what the compiler calls for a deck.

comment Make a heading from newheading describe a part of a whole array, which lies under some first subscripts;
word procedure subarray(part, whole, subscripts, heading); value part, whole, subscripts, heading;
  word part, whole, heading; integer subscripts;
begin
  integer k;
  for k := 1 step 1 until dimensionsOf(heading) do memory[address(heading) + k] := NXLV(subscripts + k, whole);
  leadToMom(heading, part);
  subarray := heading
end subarray;

comment The overlay looks for present copies only on stacks. An absent one, which names the mom, is good anywhere;
control procedure leadToMom(heading, row); value heading, row; word heading, row;
begin
  if presentBit(row) = 1 then address(row) := areaMom(address(row));
  presentBit(row) := 0;
  memory[address(heading)] := row
end leadToMom;

comment The length of a row whose words may be moved as they are. Through a formal, a program can pass any row at all;
integer procedure wordsIn(row); value row; word row;
  if isDopeVector(row) or elementSize(row) != wordsSize and elementSize(row) != integersSize then
    failNoting("invalid operand", "This needs one row of a real, integer or Boolean array.")
  else wordsIn := extent(row);

comment FILL. The string has the words, and any that the row has no room for are left over;
procedure fillrow(row, values); value row; word row; string values;
begin
  integer i;
  for i := smaller(wordsIn(row), stringLength(values) div 6) step -1 until 1 do row[i - 1] := stringWord(values, i)
end fillrow;

comment A switch of a deck gives zero for an index that is out of range, and then the go to does nothing;
procedure deckgoto(target); value target; word target;
  if RTAG(target) != operandTag then gotosolver(target);

comment The B5500 chose by the values, whatever the types. So a negative number has every whole power;
real procedure deckpower(x, y); value x, y; real x, y;
  if y = 0 then deckpower := 1
  else if isWhole(y) then deckpower := expn(x, y)
  else deckpower := expr(x, y);

real procedure larger(x, y); value x, y; real x, y;
  larger := if x > y then x else y;

real procedure smaller(x, y); value x, y; real x, y;
  smaller := if x < y then x else y;

comment TIME. 0 is the date as the characters YYDDD. The others count sixtieths of a second: 1 since halt/load, 2 of the
        task's own running, and 3 of its input and output, which is not measured;
real procedure decktime(which); value which; integer which;
begin
  integer day, year; word date;
  if which = 0 then
  begin
    day := today div secondsPerDay + 1; year := 1970;
    while day > 365 + real(year mod 4 = 0) do
    begin
      day := day - 365 - real(year mod 4 = 0); year := year + 1
    end;
    date.[29:6] := year div 10 mod 10; date.[23:6] := year mod 10;
    date.[17:6] := day div 100; date.[11:6] := day div 10 mod 10; date.[5:6] := day mod 10;
    decktime := date
  end
  else if which != 3 then decktime := entier((if which = 2 then processortime else clock) / cyclesPerSecond * 60)
end decktime;
