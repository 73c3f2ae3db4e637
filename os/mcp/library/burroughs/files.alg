% Files. A file is an ordinary array of the program's outer block, so it is overlaid and freed like any other, and a
% program that contrives to pass something else for it can harm only itself.
%
% Row 0 has the file's state and a card that is being held. The other rows are its tape: a sequence of equal slots, each
% with the length of a record and then its words. Rows come when they are first touched, so a short tape is cheap.

define fileRowWords = 1024 #, tapeRows = 511 #, longestRecord = 1023 #,
       lineWords = 64 #;                        % for a card or a printed line whatever the file declares

define deviceOf(f) = f[0, 0] #,
       declaredWords(f) = f[0, 1] #,
       slotWords(f) = f[0, 2] #,                % 0 until something is stored
       recordCount(f) = f[0, 3] #,
       nextRecord(f) = f[0, 4] #,
       printedColumns(f) = f[0, 5] #,           % of a line after which the paper has not moved
       holdsCard(f) = f[0, 6] #, heldWords(f) = f[0, 7] #, heldCard(f, i) = f[0, 8 + i] #;

define printerDevice = 0 #, supervisorDevice = 1 #, readerDevice = 2 #, tapeDevice = 3 #, diskDevice = 4 #,
       isPrinter(f) = (deviceOf(f) <= supervisorDevice) #,
       takesCards(f) = (deviceOf(f) <= readerDevice and slotWords(f) = 0) #;

comment A file that belongs to the calling block. One that only prints needs no tape;
word procedure newfile(onlyPrints); value onlyPrints; Boolean onlyPrints;
begin
  word heading;
  heading := arrayOfCaller(realKind, 2);
  setbounds(heading, 1, 0, if onlyPrints then 0 else tapeRows);
  setbounds(heading, 2, 0, if onlyPrints then 8 + lineWords else fileRowWords - 1);
  newfile := heading
end newfile;

comment A block that declares the file is being entered. Of the two sizes, a record's is the smaller;
procedure preparefile(f, device, size, otherSize); value device, size, otherSize;
  array f; integer device, size, otherSize;
begin
  if otherSize > 0 and otherSize < size then size := otherSize;
  if size < 1 or size > longestRecord then failNoting("invalid operand", "A record has from 1 to 1,023 words.");
  deviceOf(f) := device; declaredWords(f) := size; nextRecord(f) := 0
end preparefile;

procedure rewindfile(f, purging); value purging; array f; Boolean purging;
begin
  nextRecord(f) := 0;
  if purging then recordCount(f) := 0
end rewindfile;

procedure seekrecord(f, number); value number; array f; integer number;
  nextRecord(f) := number;

comment Pass over some records, backwards if the number is negative. The answer is as for transput;
integer procedure spacefile(f, key, plan, records); value key, plan, records; array f; integer key, plan, records;
begin
  real array card[0:lineWords - 1]; integer words;
  if takesCards(f) then
  begin
    for records := records - 1 while records >= 0 and words != endOfFile do words := readCard(f, card, false)
  end
  else
  begin
    records := nextRecord(f) + records;
    nextRecord(f) := if records < 0 then 0 else if records > recordCount(f) then recordCount(f) else records;
    if nextRecord(f) != records then words := endOfFile
  end;
  if words = endOfFile then spacefile := reachedEnd(plan)
end spacefile;

define endOfFile = -1 #, tapeWord(f, n) = f[1 + (n) div fileRowWords, (n) mod fileRowWords] #;

comment Read a line of the input, and give its length in words, or endOfFile. One that is held will be read again;
integer procedure readCard(f, card, holding); value holding; array f, card; Boolean holding;
begin
  define continuesCharacter(c) = (c.[7:2] = 2) #;                   % in UTF-8, and so takes no column
  integer c, column, i;

  procedure punch(code); value code; integer code;
  begin
    if column = 8 * lineWords then failNoting("record overflow", "A line of input has at most 512 characters.");
    if column mod 8 = 0 then heldCard(f, column div 8) := eightBlanks;
    sixBitsOf(heldCard(f, column div 8), column mod 8) := code;
    column := column + 1
  end punch;

  if holdsCard(f) = 0 then
  begin
    if inputCharacter(false) = endOfInput then heldWords(f) := endOfFile
    else
    begin
      for c := inputCharacter(true) while c != lineFeed and c != endOfInput do
        if c = tabMark then do punch(sixBitBlank) until column mod 8 = 0
        else if c != carriageReturn and not continuesCharacter(c) then punch(sixBitCode(c));
      heldWords(f) := (column + 7) div 8
    end
  end;
  holdsCard(f) := if holding then 1 else 0;
  for i := 0 step 1 until heldWords(f) - 1 do card[i] := heldCard(f, i);
  readCard := heldWords(f)
end readCard;

comment Print a record and move the paper. Text cannot be overprinted, so after a line that was held the next one
        carries on from its end if that hides nothing, and otherwise goes below it;
procedure printRecord(f, record, words, lines, newPage); value words, lines, newPage;
  array f, record; integer words, lines; Boolean newPage;
begin
  define characterAt(n) = sixBitsOf(record[(n) div 8], (n) mod 8) #;
  integer unit, first, last, n;
  unit := if deviceOf(f) = supervisorDevice then supervisor else printer;
  last := 8 * words - 1;
  while (if last < 0 then false else characterAt(last) = sixBitBlank) do last := last - 1;
  if last >= 0 then
  begin
    while characterAt(first) = sixBitBlank do first := first + 1;
    if first < printedColumns(f) then
    begin
      put(unit, lineFeed); printedColumns(f) := 0
    end;
    for n := printedColumns(f) step 1 until last do
      put(unit, if n < first then blank else stringCharacter(sixBitAlphabet, characterAt(n)));
    printedColumns(f) := last + 1
  end;
  if newPage then lines := if printedColumns(f) > 0 then 1 else 0;
  for n := 1 step 1 until lines do put(unit, lineFeed);
  if newPage then put(unit, formFeed);
  if lines > 0 then printedColumns(f) := 0;
  showIfAlone
end printRecord;

comment Store the next record. On a tape that loses all the later ones;
procedure storeRecord(f, record, words, keepsRest); value words, keepsRest; array f, record; integer words;
  Boolean keepsRest;
begin
  integer slot, i;
  if slotWords(f) = 0 or nextRecord(f) = 0 and not keepsRest then slotWords(f) := declaredWords(f) + 1;
  if words >= slotWords(f) then failNoting("record overflow", "The file was first written with shorter records.");
  if nextRecord(f) < 0 or (nextRecord(f) + 1) * slotWords(f) > tapeRows * fileRowWords then
    failNoting("no such record:", nextRecord(f));
  slot := nextRecord(f) * slotWords(f);
  tapeWord(f, slot) := words;
  for i := 1 step 1 until words do tapeWord(f, slot + i) := record[i - 1];
  nextRecord(f) := nextRecord(f) + 1;
  if nextRecord(f) > recordCount(f) or not keepsRest then recordCount(f) := nextRecord(f)
end storeRecord;

comment Fetch the next record or the one before, and give its length, or endOfFile. What does not fit is left out;
integer procedure fetchRecord(f, record, room, backwards, holding); value room, backwards, holding;
  array f, record; integer room; Boolean backwards, holding;
begin
  integer number, slot, words, i;
  number := if backwards then nextRecord(f) - 1 else nextRecord(f);
  if number < 0 or number >= recordCount(f) then words := endOfFile
  else
  begin
    slot := number * slotWords(f);
    words := smaller(tapeWord(f, slot), room);
    for i := 1 step 1 until words do record[i - 1] := tapeWord(f, slot + i);
    if not holding then nextRecord(f) := if backwards then number else number + 1
  end;
  fetchRecord := words
end fetchRecord;
