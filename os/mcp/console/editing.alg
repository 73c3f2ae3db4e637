% CANDE's commands that change and list the work file.

define usualStep = 100 #;

procedure requireWorkFile;
  if not working then reject("#There is no work file. MAKE one, or GET one.");

procedure requireLineNumber(n); value n; integer n;
  if n < 1 or n > lastLineNumber then reject("#A line's number is from 1 to 999999.");

procedure store(n); value n; integer n;
  if stored(n) then logLine(n) else reject("#The work file is full, so that line was not taken.");

procedure storeRestOfLine(n); value n; integer n;
begin
  for textLength := 0 step 1 until lineEnd - at - 1 do text[textLength] := line[at + textLength];
  store(n)
end storeRestOfLine;

comment One blank after the number is not part of the line. A number alone deletes its line;
procedure enterTypedLine;
begin
  integer n;
  n := number;
  requireLineNumber(n);
  if at < lineEnd then
  begin
    if line[at] = blank then at := at + 1;
    storeRestOfLine(n)
  end
  else if linesBefore(n + 1) > linesBefore(n) then
  begin
    deleteLine(linesBefore(n + 1));
    logState := logIsStale
  end
end enterTypedLine;

comment The lines that a command is about;
integer firstLine, lastLine;

comment Take one number, two with a hyphen between, or none for the whole file. END stands for the last;
procedure takeLines;
begin
  integer low, high;
  requireWorkFile;
  high := largestNumber;
  if numberAhead then
  begin
    low := high := number;
    if passed(minusSign) then high := if numberAhead then number else largestNumber;
    if high = largestNumber then passedWord("end")
  end;
  firstLine := linesBefore(low) + 1; lastLine := linesBefore(high + 1);
  if lines = 0 then reject("#The work file is empty.");
  if firstLine > lastLine then reject("#The work file has no such line.")
end takeLines;

procedure printText(n); value n; integer n;
begin
  integer k;
  printInteger(n); tell(" ");
  for k := 0 step 1 until textLength - 1 do put(printer, text[k]);
  tell("\n")
end printText;

procedure listLines;
  if ahead != 0 and not numberAhead then listFile
  else
  begin
    integer i;
    takeLines;
    requireEnd;
    for i := firstLine step 1 until lastLine do
      if not breakWanted then
      begin
        fetchLine(i);
        printText(numberOf(i))
      end
  end listLines;

procedure deleteLines;
begin
  integer i;
  if not numberAhead then showUsage;
  takeLines;
  requireEnd;
  for i := lastLine step -1 until firstLine do deleteLine(i);
  logState := logIsStale;
  tell("#"); printCount(lastLine - firstLine + 1, " line"); tell(" deleted.\n")
end deleteLines;

comment Take the first number, or leave 0 for it, and the step;
procedure takeNumbering(start, stride); integer start, stride;
begin
  requireWorkFile;
  if numberAhead then
  begin
    start := number;
    requireLineNumber(start)
  end;
  stride := if passed(plusSign) or numberAhead then number else usualStep;
  requireEnd;
  if stride < 1 or stride > lastLineNumber then reject("#A step is from 1 to 999999.")
end takeNumbering;

comment An empty line is a line like any other, so that a program can be pasted whole;
procedure sequenceLines;
begin
  integer n, stride;
  takeNumbering(n, stride);
  if n = 0 then n := if lines = 0 then stride else numberOf(lines) + stride;
  tell("#Type the lines. End with one that has only a full stop.\n");
  while true do
  begin
    if n > lastLineNumber then reject("#The numbers have run out. RESEQ with a smaller step makes room.");
    if linesBefore(n + 1) > linesBefore(n) then
    begin
      tell("#SEQ has stopped, since there is a line "); printInteger(n); reject(" already.")
    end;
    if prompting then
    begin
      printInteger(n); tell(" ")
    end;
    if (if lineTyped then lineEnd = 1 and line[0] = decimalPoint else true) then go to nextCommand;
    storeRestOfLine(n);
    n := n + stride
  end
end sequenceLines;

procedure renumber(n, stride); value n, stride; integer n, stride;
begin
  integer i;
  for i := 1 step 1 until lines do lineNumber[placeOf(i)] := n + (i - 1) * stride
end renumber;

procedure resequence;
begin
  integer n, stride;
  takeNumbering(n, stride);
  if n = 0 then n := stride;
  if n + (lines - 1) * stride > lastLineNumber then
    reject("#The last number would be past 999999. Take a smaller step.");
  renumber(n, stride);
  unsaved := unsaved or lines > 0; logState := logIsStale;
  tell("#"); printCount(lines, " line"); tell(" renumbered.\n")
end resequence;

comment The character after the lines' numbers is the one that marks off the old text and the new;
procedure fixLines;
begin
  integer mark, old, oldLength, new, newLength, i, fixes;

  comment Pass what lies before the next mark, and give its length;
  integer procedure piece;
  begin
    integer start;
    start := at;
    while line[at] != mark and line[at] != 0 do at := at + 1;
    piece := at - start
  end piece;

  comment Where the old text first stands in the text, or -1;
  integer procedure match;
  begin
    integer start, k;
    while k < oldLength and start + oldLength <= textLength do
      if text[start + k] = line[old + k] then k := k + 1
      else
      begin
        start := start + 1; k := 0
      end;
    match := if k = oldLength then start else -1
  end match;

  procedure fixAt(start); value start; integer start;
    if start >= 0 then
    begin
      integer k, growth;
      growth := newLength - oldLength;
      if textLength + growth > longestLine then reject("#A line has at most 2,000 characters.");
      if growth > 0 then for k := textLength - 1 step -1 until start + oldLength do text[k + growth] := text[k];
      if growth < 0 then for k := start + oldLength step 1 until textLength - 1 do text[k + growth] := text[k];
      for k := 0 step 1 until newLength - 1 do text[start + k] := line[new + k];
      textLength := textLength + growth;
      store(numberOf(i));
      printText(numberOf(i));
      fixes := fixes + 1
    end fixAt;

  takeLines;
  mark := ahead;
  if mark = 0 then showUsage;
  at := at + 1;
  old := at; oldLength := piece;
  if line[at] = 0 then showUsage;
  new := at := at + 1; newLength := piece;
  if line[at] = mark then at := at + 1;
  requireEnd;
  for i := firstLine step 1 until lastLine do
    if not breakWanted then
    begin
      fetchLine(i);
      fixAt(match)
    end;
  if fixes = 0 then reject("#That text is not there.")
end fixLines;
