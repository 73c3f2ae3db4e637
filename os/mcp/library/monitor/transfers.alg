% Moving the machine's data. Each address that is passed here is ours, and has been found to lie in the machine's memory.
%
%     unit            a dedicated machine has     a shared one has
%     system pack     a stretch of our job pack   the same
%     printers        ours                        our job's channels 1 and 2
%     job pack        ours                        a label, and the programs that were compiled for it
%     overlay disk    ours                        an array
%     user's pack     ours                        a file on ours
%     compiler        our line                    turns on our line

define overlayWords = 1048576 #, sharedPackWords = 512 * blockWords #, storeRowWords = 256 #;

comment Only the rows that are touched are ever made;
array overlaid[0:overlayWords div storeRowWords - 1, 0:storeRowWords - 1];

integer procedure capacityOf(unit); value unit; integer unit;
  if unit = systemPack then capacityOf := imageLengthOf(system)
  else if dedicated or unit = jobPack then
  begin
    DEXI;
    capacityOf := SCNI(capacityPort(unit))
  end
  else if unit = overlayDisk then capacityOf := overlayWords
  else if unit = userPack then capacityOf := sharedPackWords;

comment Carry out a command, and give how much was moved;
integer procedure moved(unit, command, start, count, position); value unit, command, start, count, position;
  integer unit, command, start, count, position;
  if (if isDisk(unit) then position > capacityOf(unit) - count else false) then moved := 0
  else if unit = systemPack or unit = jobPack then
  begin
    if command = readCommand then
    begin
      if unit = systemPack then readJobPack(start, count, imageOf(system) + position)
      else if dedicated then
      begin
        readJobPack(start, count, position);
        if position = 0 then stageIn(memory[start]) := packWord(stage + 2)
      end
      else readGranted(start, count, position);
      moved := count
    end
  end
  else if dedicated then moved := passedOn(unit, command, start, count, position)
  else if unit = compiler then moved := if command = readCommand then replyRead(start, count) else requestKept(start, count)
  else if unit = overlayDisk then moved := moveStored(overlaid, command, start, count, position)
  else if unit = userPack then moved := movePackWords(command, start, count, position)
  else if unit != keyboard and command = writeCommand then moved := printed(unit, start, count);

procedure readJobPack(start, count, position); value start, count, position; integer start, count, position;
begin
  DEXI;
  claimUnit(jobPack);
  passedOn(jobPack, readCommand, start, count, position);
  releaseUnit(jobPack)
end readJobPack;

comment Have a unit of ours do a transfer. If we are encapsulated too then each look at the unit traps, so we sleep
        through a long one;
integer procedure passedOn(unit, command, start, count, position); value unit, command, start, count, position;
  integer unit, command, start, count, position;
begin
  DEXI;
  startTransfer(unit, command, start, count, position);
  if unit = overlayDisk or count > 1000 then awaitUnit(unit) else while isBusy(unit) do ;
  passedOn := SCNI(countPort(unit))
end passedOn;

comment Move words to or from an array of rows. They keep their tags, so its elements are only ever copied;
integer procedure moveStored(store, command, start, count, position); value command, start, count, position;
  array store; integer command, start, count, position;
begin
  integer piece;
  define stored = name(store[position div storeRowWords, position mod storeRowWords]) #;
  moveStored := count;
  while count > 0 do
  begin
    piece := storeRowWords - position mod storeRowWords;
    if piece > count then piece := count;
    if command = readCommand then TWOD(name(memory[start]), stored, piece) else TWOD(stored, name(memory[start]), piece);
    start := start + piece; position := position + piece; count := count - piece
  end
end moveStored;

comment Whether the machine has printed part of a line;
Boolean inLine;

comment The lines of a machine in the background are printed whole, each after its mix number;
integer procedure printed(unit, start, count); value unit, start, count; integer unit, start, count;
begin
  integer i, c; word packed;
  for i := 0 step 1 until count - 1 do
  begin
    if inBackground and not inLine then
    begin
      putString(unit, "["); putInteger(unit, mixNumber[running]); putString(unit, "] ")
    end;
    if i mod 6 = 0 then packed := innerWord(start - base + i div 6);
    c := characterOf(packed, i mod 6);
    put(unit, c);
    inLine := c != lineFeed
  end;
  if not inBackground then flushLine(running);
  printed := count
end printed;

comment Settle which file is the machine's pack. Two machines would ruin one that they both wrote to;
procedure choosePack;
begin
  integer length, t;

  procedure append(c); value c; integer c;
  begin
    titleCharacter(m, length) := c; length := length + 1
  end append;

  procedure appendText(text); string text;
  begin
    integer i;
    for i := 0 step 1 until stringLength(text) - 1 do append(stringCharacter(text, i))
  end appendText;

  procedure appendNumber(n); value n; integer n;
  begin
    if n >= 10 then appendNumber(n div 10);
    append(digitZero + n mod 10)
  end appendNumber;

  comment A title is compared as the name in a file's record is;
  define asFile(machine) = (machineTitle(machine) - fileEntry(0)) #;

  if titleCharacter(m, 0) = 0 then
  begin
    appendText("machine-"); appendNumber(mixNumber[running]); appendText(".pack")
  end;
  DEXI;
  for t := firstUserTask step 1 until lastTask do
    if (if t != running and machineOf(t) != 0 then haveOneName(asFile(m), asFile(machineRunBy(t))) else false) then
    begin
      titleCharacter(m, 0) := 0;
      failNoting("file in use", "Another encapsulated machine has this pack.")
    end
end choosePack;

Boolean procedure packExists;
begin
  integer f;
  f := openFile[newSlot];
  copyWords(fileEntry(f), machineTitle(m), nameWords);
  packExists := requestSucceeded(f, toFind);
  if isString(fileAdvice(f)) then failWithTrouble(f)
end packExists;

comment The file is opened for each transfer, and saved as we return. So what the machine has written is safe, however
        its job ends. Beyond the file's end the pack has zeros;
integer procedure movePackWords(command, start, count, position); value command, start, count, position;
  integer command, start, count, position;
begin
  integer slot, f, held, i; Boolean exists;
  exists := packExists;
  if command = readCommand then fillWords(start, count, 0);
  if exists or command = writeCommand then
  begin
    slot := newSlot; f := openFile[slot];
    copyWords(fileEntry(f), machineTitle(m), nameWords);
    if not opened(f, if exists then toOpen else toCreate) then failWithTrouble(f);
    held := lengthIn(slot) div 6;
    moveIn(slot, 6 * (if position < held then position else held));
    if command = writeCommand then
    begin
      for i := held step 1 until position - 1 do putInFile(slot, 0, 6);
      for i := 0 step 1 until count - 1 do putInFile(slot, innerWord(start - base + i), 6)
    end
    else for i := 0 step 1 until count - 1 do if position + i < held then memory[start + i] := fileWord(slot)
  end;
  movePackWords := count
end movePackWords;
