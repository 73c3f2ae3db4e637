% What the console and the librarian share: printing numbers and dates, and listing the user's pack.

define tell(text) = putString(printer, text) #, printInteger(n) = putInteger(printer, n) #;

procedure printBlanks(count); value count; integer count;
  for count := count step -1 until 1 do put(printer, blank);

comment Print a number at the right of a column;
procedure printColumn(n, width); value n, width; integer n, width;
begin
  integer rest;
  for rest := n, rest div 10 while rest > 0 do width := width - 1;
  printBlanks(width); printInteger(n)
end printColumn;

procedure printCount(n, noun); value n; integer n; string noun;
begin
  printInteger(n); tell(noun);
  if n != 1 then tell("s")
end printCount;

procedure printLastDigits(n, count); value n, count; integer n, count;
  putDigits(printer, n, count, count);

comment Print the date that is so many seconds after the start of 1970. Days are counted from the first of March 1600,
        so that a leap day is the last of its year, of its four years and of its 400. Month 0 is March;
procedure printDate(seconds); value seconds; integer seconds;
begin
  define daysBefore1970 = 135080 #, daysIn400Years = 146097 #, daysIn4Years = 1461 #, daysIn5Months = 153 #;
  integer day, century, year, month;
  day := seconds div secondsPerDay + daysBefore1970;
  century := (4 * day + 3) div daysIn400Years; day := day - daysIn400Years * century div 4;
  year := (4 * day + 3) div daysIn4Years; day := day - daysIn4Years * year div 4;
  month := (5 * day + 2) div daysIn5Months; day := day - (daysIn5Months * month + 2) div 5;
  printInteger(1600 + 100 * century + year + month div 10);
  tell("-"); printLastDigits((month + 2) mod 12 + 1, 2); tell("-"); printLastDigits(day + 1, 2)
end printDate;

procedure printMinute(seconds); value seconds; integer seconds;
begin
  printLastDigits(seconds div 3600 mod 24, 2); tell(":"); printLastDigits(seconds div 60 mod 60, 2)
end printMinute;

procedure putName(unit, f); value unit, f; integer unit, f;
begin
  integer i, c;
  if namesLog(f) and not SAME(memory[fileEntry(f)], 0) then putString(unit, "the unsaved work file");
  for c := nameCharacter(f, i) while c != 0 do
  begin
    put(unit, if c < blank then blank else c);
    i := i + 1
  end
end putName;

comment Say why the filer has refused a request;
procedure putTrouble(unit, f); value unit, f; integer unit, f;
begin
  putString(unit, fileTrouble(f)); putString(unit, ": "); putName(unit, f); put(unit, lineFeed);
  if isString(fileAdvice(f)) then
  begin
    putString(unit, "  "); putString(unit, fileAdvice(f)); put(unit, lineFeed)
  end
end putTrouble;

comment Fill a record with the entry of the file that has this rank in order of name. False if there are fewer;
Boolean procedure listed(f, rank); value f, rank; integer f, rank;
begin
  filePlace(f) := rank;
  listed := requestSucceeded(f, toList)
end listed;

comment Have the filer start, if it has not, so that its counts can be read;
procedure mountPack;
  requestSucceeded(openFile[newSlot], toFind);

comment Give a record the name of the log that keeps an unsaved work file. It begins with a zero, as no other name can;
procedure nameAsLog(f); value f; integer f;
  memory[fileEntry(f)] := 4"00776F726B00";     % a zero, and then "work"

define namesLog(f) = (nameCharacter(f, 0) = 0) #;

Boolean procedure packHasLog;
begin
  integer f;
  f := openFile[newSlot];
  nameAsLog(f);
  packHasLog := requestSucceeded(f, toFind)
end packHasLog;

procedure printRoom;
begin
  Boolean hasLog;
  hasLog := packHasLog;
  printCount(filesOnPack - (if hasLog then 1 else 0), " file");
  if hasLog then tell(", an unsaved work file");
  tell(", and "); printCount(spareBlocks * blockCharacters, " byte"); tell(" free.\n")
end printRoom;

procedure printDirectory;
begin
  integer f, rank;
  f := openFile[newSlot];
  for rank := rank + 1 while listed(f, rank) and not breakWanted do
    if not namesLog(f) then
    begin
      printColumn(fileLength(f), 9); tell("  "); printDate(fileDate(f)); tell(" "); printMinute(fileDate(f));
      tell("  "); putName(printer, f); tell("\n")
    end;
  printRoom
end printDirectory;
