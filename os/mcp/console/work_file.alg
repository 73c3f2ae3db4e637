% The work file: numbered lines, in order.
%
% Its index has a gap at the last place where a line was put in or taken out, so that typing on from there moves
% nothing. A line's text is a chain of cells, which are all of one size and so can always be used again.

define mostLines = 30000 #, lastLineNumber = 999999 #,
       cellWords = 8 #, cellCharacters = 42 #, cellsInRow = 64 #, lastCell = 49151 #;

comment Whether there is a work file, whether it has changes that are not saved, and its name;
Boolean working, unsaved;
integer array workName[0:longestName - 1];
integer workNameLength;

comment The index: each line's number and first cell. The lines after the gap lie at its far end;
integer array lineNumber, firstCell[1:mostLines];
integer lines, beforeGap;
define placeOf(i) = (if i <= beforeGap then i else i + mostLines - lines) #;

comment The sequence number of line i, counting the lines from 1;
integer procedure numberOf(i); value i; integer i;
  numberOf := lineNumber[placeOf(i)];

comment Word 0 of a cell has the next cell, or 0, and in a line's first cell the length of the line;
real array cells[0:lastCell div cellsInRow, 0:cellsInRow * cellWords - 1];
define cellWord(c, k) = cells[c div cellsInRow, c mod cellsInRow * cellWords + k] #,
       nextCell(c) = cellWord(c, 0).[15:16] #, lengthFrom(c) = cellWord(c, 0).[31:16] #;

comment The first free cell, the last that has ever been used, and how many are in use;
integer freeCell, newestCell, cellsInUse;

comment One line, a character to an element, on its way in or out;
integer array text[0:longestLine + 5];
integer textLength;

comment How many lines have numbers below this one;
integer procedure linesBefore(n); value n; integer n;
begin
  integer low, high, middle;
  high := lines;
  while low < high do
  begin
    middle := (low + high + 1) div 2;
    if numberOf(middle) < n then low := middle else high := middle - 1
  end;
  linesBefore := low
end linesBefore;

comment Move the index's gap so that this many lines lie before it;
procedure moveGap(place); value place; integer place;
begin
  integer gap;
  gap := mostLines - lines;
  while beforeGap < place do
  begin
    beforeGap := beforeGap + 1;
    lineNumber[beforeGap] := lineNumber[beforeGap + gap]; firstCell[beforeGap] := firstCell[beforeGap + gap]
  end;
  while beforeGap > place do
  begin
    lineNumber[beforeGap + gap] := lineNumber[beforeGap]; firstCell[beforeGap + gap] := firstCell[beforeGap];
    beforeGap := beforeGap - 1
  end
end moveGap;

procedure emptyWorkFile;
begin
  lines := beforeGap := freeCell := newestCell := cellsInUse := 0;
  working := unsaved := false
end emptyWorkFile;

procedure deleteLine(i); value i; integer i;
begin
  integer c, later;
  moveGap(i);
  later := firstCell[i];
  for c := later while c != 0 do
  begin
    later := nextCell(c);
    nextCell(c) := freeCell; freeCell := c;
    cellsInUse := cellsInUse - 1
  end;
  beforeGap := i - 1; lines := lines - 1;
  unsaved := true
end deleteLine;

define cellsForText = (if textLength = 0 then 1 else (textLength + cellCharacters - 1) div cellCharacters) #;

comment Pack the text into a new chain of cells, and give the first. The chain is built from its end;
integer procedure chainOfText;
begin
  integer part, c, later, k, j; word packed;
  for part := cellsForText - 1 step -1 until 0 do
  begin
    if freeCell = 0 then c := newestCell := newestCell + 1
    else
    begin
      c := freeCell; freeCell := nextCell(c)
    end;
    cellsInUse := cellsInUse + 1;
    nextCell(c) := later; later := c;
    j := part * cellCharacters;
    for k := 1, k + 1 while j < textLength and k < cellWords do
    begin
      do
      begin
        packed := INSR(ISOL(packed, 39, 48), text[j], 7, 8);        % turn it left, and put the next at its end
        j := j + 1
      end
      until j mod 6 = 0;
      cellWord(c, k) := packed
    end
  end;
  lengthFrom(c) := textLength;
  chainOfText := c
end chainOfText;

comment Make the text the line of this number, in place of any that has it. False if there is no room;
Boolean procedure stored(n); value n; integer n;
begin
  integer i; Boolean replacing;
  i := if lines = 0 then 0 else if numberOf(lines) < n then lines else linesBefore(n);
  replacing := if i < lines then numberOf(i + 1) = n else false;
  if cellsInUse + cellsForText <= lastCell and (replacing or lines < mostLines) then
  begin
    if replacing then deleteLine(i + 1);
    moveGap(i);
    beforeGap := i + 1; lines := lines + 1;
    lineNumber[i + 1] := n; firstCell[i + 1] := chainOfText;
    unsaved := stored := true
  end
end stored;

comment Copy line i, packed as it is, to this address, and give its length;
integer procedure copiedLine(i, start); value i, start; integer i, start;
begin
  integer c;
  c := firstCell[placeOf(i)];
  copiedLine := lengthFrom(c);
  while c != 0 do
  begin
    TWOD(name(memory[start]), name(cellWord(c, 1)), cellWords - 1);
    start := start + cellWords - 1; c := nextCell(c)
  end
end copiedLine;

comment Make line i the text;
procedure fetchLine(i); value i; integer i;
begin
  integer k;
  textLength := copiedLine(i, unitBuffer + 1);
  for k := 0 step 1 until textLength - 1 do text[k] := bufferCharacter(k)
end fetchLine;
