% CANDE's commands that take files from the user's pack and put them there.

procedure warnOfUnsaved;
  if unsaved then warn("#The work file has changes that are not saved. SAVE it, or repeat this to drop them.");

comment Another work file is about to replace this one. Save a recovered one under a new name, or else warn of changes
        that are not saved;
procedure requireSaved;
  if unsaved and logState = logIsRecovered then setAsideWorkFile else warnOfUnsaved;

comment If the filer has refused a request, say why and end the command;
procedure requireGranted(f); value f; integer f;
  if inTrouble(f) then
  begin
    tell("#"); putTrouble(printer, f);
    go to nextCommand
  end requireGranted;

procedure nameByWord(f); value f; integer f;
begin
  integer i;
  for i := wordStart step 1 until wordEnd - 1 do nameWith(f, line[i])
end nameByWord;

comment Whether the pack has a file whose name is the typed word, with or without its suffix. If so the record describes
        it;
Boolean procedure foundWord(f); value f; integer f;
begin
  nameByWord(f);
  foundWord := requestSucceeded(f, toGuess)
end foundWord;

comment Give a record the word as its name, with the suffix of ALGOL if it has none. Say whether there is such a file;
Boolean procedure nameIsTaken(f); value f; integer f;
begin
  integer i; Boolean suffixed;
  nameByWord(f);
  for i := wordStart step 1 until wordEnd - 1 do suffixed := suffixed or line[i] = decimalPoint;
  if not suffixed then nameString(f, ".alg");
  if requestSucceeded(f, toFind) then nameIsTaken := true
  else if isString(fileAdvice(f)) then requireGranted(f)            % it is not a name at all
  else fileTrouble(f) := 0
end nameIsTaken;

procedure nameWorkFile(f); value f; integer f;
begin
  workNameLength := 0;
  while nameCharacter(f, workNameLength) != 0 do
  begin
    workName[workNameLength] := nameCharacter(f, workNameLength);
    workNameLength := workNameLength + 1
  end;
  working := true
end nameWorkFile;

comment Whether the word is the name of the work file, with or without its suffix;
Boolean procedure namesWorkFile;
begin
  integer i, count; Boolean same;
  count := wordEnd - wordStart;
  same := working and (if count = workNameLength - 4 then workName[count] = decimalPoint else count = workNameLength);
  for i := 0 step 1 until count - 1 do if same then same := lowerCase(workName[i]) = lowerCase(line[wordStart + i]);
  namesWorkFile := same
end namesWorkFile;

procedure printWorkFile;
begin
  integer i;
  tell("#Work file ");
  for i := 0 step 1 until workNameLength - 1 do put(printer, workName[i]);
  tell(": "); printCount(lines, " line")
end printWorkFile;

procedure showWorkFile;
begin
  requireEnd;
  requireWorkFile;
  printWorkFile;
  tell(if unsaved then ", not saved.\n" else ".\n")
end showWorkFile;

procedure makeWorkFile;
begin
  integer f;
  requireWord;
  f := openFile[newSlot];
  if nameIsTaken(f) then
  begin
    tell("#Your pack has "); putName(printer, f); reject(" already. GET it, or REMOVE it first.")
  end;
  requireSaved;
  emptyWorkFile;
  nameWorkFile(f);
  printWorkFile; tell(". Type each line after its number, or type SEQ.\n")
end makeWorkFile;

comment Whether the text that is being read has a line that is too long, or a byte that no text has;
Boolean unfit;

comment Make the next line of a file the text, however its lines end. False if there is none;
Boolean procedure lineRead(character, isFirst); value isFirst; integer character; Boolean isFirst;
begin
  integer c;
  textLength := 0;
  for c := character while c > 0 and c != lineFeed and textLength <= longestLine do
  begin
    text[textLength] := c; textLength := textLength + 1;
    if isFirst and textLength = 3 then
    begin
      if text[0] = 239 and text[1] = 187 and text[2] = 191 then textLength := 0     % a byte-order mark
    end
  end;
  if (if textLength > 0 then text[textLength - 1] = carriageReturn else false) then textLength := textLength - 1;
  unfit := c = 0 or c > 0 and c != lineFeed or textLength > longestLine;
  lineRead := not unfit and (c = lineFeed or textLength > 0)
end lineRead;

define unfitText = "#That is not text in lines of at most 2,000 characters." #;

comment Open the file that the word names. Failing that, ask for the example of that name, and give false;
Boolean procedure openedByWord(slot); value slot; integer slot;
begin
  integer f;
  f := openFile[slot];
  if foundWord(f) then
  begin
    openedByWord := opened(f, toOpen);
    requireGranted(f)
  end
  else
  begin
    sendWord(sourceMessage);
    if reply != nameReply then
    begin
      printReply;
      go to nextCommand
    end;
    cutName(f, 0); fileTrouble(f) := 0;
    receiveName(f, replyLeft);
    reply
  end
end openedByWord;

comment The next of an open file's sequence numbers;
integer procedure savedNumber(slot); value slot; integer slot;
  if not inTrouble(windowOn(slot, false)) then savedNumber := fileWord(slot).[19:20];

comment Give the lines that have just been read the numbers that were saved with them. If the file has none, or they
        are not in order, number the lines afresh;
procedure restoreNumbers(slot); value slot; integer slot;
begin
  integer f, i, last, stride; Boolean sound;
  f := openFile[slot];
  sound := fileNumbers(f) = lines;
  filePlace(f) := includeNumbers(f);
  for i := 1 step 1 until lines do
    if sound then
    begin
      lineNumber[i] := savedNumber(slot);
      sound := lineNumber[i] > last and lineNumber[i] <= lastLineNumber;
      last := lineNumber[i]
    end;
  stride := if lines * usualStep <= lastLineNumber then usualStep else 10;
  if not sound then renumber(stride, stride)
end restoreNumbers;

procedure getWorkFile;
begin
  integer slot, f; Boolean onPack, fits;
  requireWord;
  requireSaved;
  slot := newSlot; f := openFile[slot];
  onPack := openedByWord(slot);
  emptyWorkFile;
  fits := true;
  while (if fits then lineRead(if onPack then fileCharacter(slot, true) else replyCharacter, lines = 0) else false) do
    fits := stored(lines + 1);
  while not onPack and replyLeft > 0 do replyCharacter;
  if unfit or not fits or inTrouble(f) then emptyWorkFile;
  requireGranted(f);
  if unfit then reject(unfitText);
  if not fits then reject("#That file is too long to be a work file.");
  restoreNumbers(slot);
  nameWorkFile(f);
  unsaved := false;
  printWorkFile; tell(".\n")
end getWorkFile;

comment List a file as it is, with no numbers;
procedure listFile;
begin
  integer slot, count, k; Boolean onPack;
  requireWord;
  slot := newSlot;
  onPack := openedByWord(slot);
  while lineRead(if onPack then fileCharacter(slot, true) else replyCharacter, count = 0) and not breakWanted do
  begin
    for k := 0 step 1 until textLength - 1 do put(printer, text[k]);
    tell("\n");
    count := count + 1
  end;
  while not onPack and replyLeft > 0 do replyCharacter;
  requireGranted(openFile[slot]);
  if unfit then reject(unfitText)
end listFile;

procedure saveWorkFile;
begin
  integer slot, f, i;
  requireWorkFile;
  slot := newSlot; f := openFile[slot];
  if ahead = 0 then
  begin
    for i := 0 step 1 until workNameLength - 1 do nameWith(f, workName[i])
  end
  else
  begin
    passedWord("as");
    requireWord;
    if nameIsTaken(f) and not namesWorkFile then warn("#Your pack has a file of that name. Repeat this to replace it.")
  end;
  writeWorkFile(slot)
end saveWorkFile;

comment Save the work file under the name in a slot's record. The text is saved as plain lines, and their numbers follow
        it where only CANDE and the compiler look;
procedure writeWorkFile(slot); value slot; integer slot;
begin
  integer f, i, k, length;
  f := openFile[slot];
  comment The log must never be what keeps the file from fitting. If the file does not fit anyway, it is written again;
  if spareBlocks < 4 + (cellsInUse * cellWords + lines) div (blockWords - 2) then removeLog;
  opened(f, toCreate);
  requireGranted(f);
  for i := 1 step 1 until lines do
  begin
    length := copiedLine(i, unitBuffer + 1);
    for k := 0 step 1 until length - 1 do putInFile(slot, bufferCharacter(k), 1);
    putInFile(slot, lineFeed, 1)
  end;
  length := filePlace(f);
  while filePlace(f) mod 6 != 0 do putInFile(slot, 0, 1);
  for i := 1 step 1 until lines do putInFile(slot, numberOf(i), 6);
  fileLength(f) := length; fileNumbers(f) := lines;
  requireGranted(f);
  nameWorkFile(f);
  closeSlot(slot);
  unsaved := false;
  printWorkFile; tell(", saved.\n")
end writeWorkFile;

procedure removeNamed;
  if ahead = 0 then
  begin
    requireWorkFile;
    warnOfUnsaved;
    emptyWorkFile;
    tell("#The work file has been dropped.\n")
  end
  else
  begin
    integer f;
    requireWord;
    f := openFile[newSlot];
    if foundWord(f) then requestSucceeded(f, toRemove);
    requireGranted(f);
    unsaved := unsaved or namesWorkFile and lines > 0;
    if logState = logHasFailed then logState := logIsStale;         % there may be room for it now
    tell("#Removed "); putName(printer, f); tell(".\n")
  end removeNamed;

procedure showFiles;
begin
  requireEnd;
  printDirectory
end showFiles;
