% Reading and writing one record, on whatever device a file is.

comment The longest line that a format can make for paper, whatever the file declares, so that people need not count;
define longestLine = 1024 #;

comment Read the next record, and give how many of its characters there was room for, or -1 if there is none;
integer procedure readRecordOf(f, plan, record, room); value plan, record, room;
  array f[0]; integer plan, room; pointer record;
begin
  integer count;
  if isOnDisk(f) then count := readFromDisk(f, record, room)
  else if planControl = holding or planControl = byRecord then
    failwith("invalid operand", "Only a disk file can be read by number, or without moving on.")
  else if kindOf(f) = value(printer) or kindOf(f) = value(punch) then
    failwith("invalid operand", "A printer or a punch cannot be read.")
  else if (count := readLine(0, record, room)) >= 0 then nextRecord(f) := * + 1;
  if planControl = holding and count >= 0 then nextRecord(f) := * - 1;
  readRecordOf := count
end readRecordOf;

procedure writeRecordOf(f, control, key, record, count); value control, key, record, count;
  array f[0]; integer control, key, count; pointer record;
  if isOnDisk(f) then writeToDisk(f, record, count)
  else if kindOf(f) = value(reader) then failwith("invalid operand", "A card reader cannot be written.")
  else printRecord(f, control, key, record, count);

comment Print a record and move the paper. A NUL prints as a blank, and a code that would upset a terminal as `?`;
procedure printRecord(f, control, key, record, count); value control, key, record, count;
  array f[0]; integer control, key, count; pointer record;
begin
  translatetable printable(ebcdic to ebcdic, 48"00" to " ",
                           48"0102030405060B0E0F101112131415161718191A1B1C1D1E1F" to "?");
  ebcdic array line[0:count]; integer channel, lines;

  procedure newPage;
  begin
    outstring(channel, 48"0C");
    linesOnPage(f) := 0
  end newPage;

  channel := if kindOf(f) = value(spo) then 2 else 1;
  replace line by record for count with printable;
  if control ^= holding then count := withoutBlanks(line, count);
  outtext(channel, line, count);
  lines := case control of (1, 1, 0, key, real(count > 0), real(count > 0), 2);
  endLines(channel, lines); linesOnPage(f) := * + lines;
  if control = bySkip or control = byLine and key <= linesOnPage(f) then newPage;
  if control = byLine then
  begin
    endLines(channel, key - 1 - linesOnPage(f)); linesOnPage(f) := key - 1
  end;
  nextRecord(f) := * + 1
end printRecord;

procedure beginTransput(f, plan, key); value plan, key; array f[0]; integer plan, key;
begin
  openFor(f, planWrites);
  if planControl = byRecord and isOnDisk(f) then nextRecord(f) := key
end beginTransput;

comment READ or WRITE with a length, in the file's units. A line that is read is filled out with blanks;
real procedure transputRow(f, plan, key, units, row, most); value plan, key, units, row, most;
  array f[0]; integer plan, key, units, most; pointer row;
begin
  integer room, count;
  beginTransput(f, plan, key);
  room := count := max(min(units * unitOf(f), roomat(row), most), 0);
  if not planWrites then count := readRecordOf(f, plan, row, room)
  else writeRecordOf(f, planControl, key, row, if f[recordSizeAt] > 0 then min(count, recordLength(f)) else count);
  if count < 0 then transputRow := reachedEnd(plan)
  else
  begin
    if count < room and (holdsText(f) = 1 or not isOnDisk(f)) then replace row + count by " " for room - count;
    transputRow.recordLengthField := wordsFor(count, unitOf(f))
  end
end transputRow;

comment SPACE, which is true if it reaches either end of the file;
Boolean procedure spaceFile(f, records); value records; array f[0]; integer records;
begin
  ebcdic array nothing[0:0];
  openFor(f, false);
  if isOnDisk(f) then
  begin
    records := * + nextRecord(f);
    spaceFile := (nextRecord(f) := max(0, min(records, recordCount(f)))) ^= records
  end
  else thru records do spaceFile := readRecordOf(f, 0, nothing, 0) < 0
end spaceFile;
