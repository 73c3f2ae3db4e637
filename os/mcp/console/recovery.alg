% Keeping an unsaved work file on the pack, so that the next boot can recover it however this one ends.
%
% It is kept as a log: the work file's name, and then lines, of which a later one replaces an earlier of its number.
% A line that is typed is added to the log's last block. Any other change has the log written afresh, before the next
% command is read. docs/formats.md draws it.

comment Whether the log has all of the work file's changes;
integer logState;
define noLog = 0 #,
       logIsStale = 1 #,
       logIsCurrent = 2 #,
       logIsRecovered = 3 #,                    % it is an earlier boot's, and the work file has not been changed since
       logHasFailed = 4 #;                      % the pack would not take it, and no line need ask again

comment Whether the pack has a log, and whether the operator has been told that it would not take one;
Boolean logExists, failureTold;

comment The log's last block, how many of its words are in use, and how many lines the log has;
real array logBlock[0:blockWords - 1];
integer logWords, loggedLines;

% A record is a heading and then its text. The record of the name has the number 0, and a heading of 0 ends a block.
define recordLength(w) = w.[47:16] #, recordNumber(w) = w.[23:24] #, recordWords(length) = (1 + wordsFor(length)) #;

comment So many lines may be replaced in the log before it is worth writing afresh;
define spareLogLines = 1000 #;

procedure emptyLogBlock;
begin
  for logWords := blockWords - 1 step -1 until 0 do logBlock[logWords] := 0;
  logWords := 0
end emptyLogBlock;

comment Add the record whose text is in the buffer to the block, which has room for it;
procedure addRecord(n, length); value n, length; integer n, length;
begin
  word heading;
  recordNumber(heading) := n; recordLength(heading) := length;
  memory[unitBuffer] := heading;
  TWOD(name(logBlock[logWords]), name(memory[unitBuffer]), recordWords(length));
  logWords := logWords + recordWords(length)
end addRecord;

comment Add the block to the end of the log, which is open in this slot;
procedure appendLogBlock(slot); value slot; integer slot;
begin
  integer f;
  f := openFile[slot];
  filePlace(f) := fileLength(f);
  if not inTrouble(windowOn(slot, true)) then
  begin
    TWOD(name(memory[fileBuffer(f)]), name(logBlock[0]), blockWords);
    fileLength(f) := fileLength(f) + blockCharacters
  end
end appendLogBlock;

comment Write the whole log afresh;
procedure writeLog;
begin
  integer slot, f, i, length;
  slot := newSlot; f := openFile[slot];
  nameAsLog(f);
  if opened(f, toCreate) then
  begin
    emptyLogBlock;
    for i := 0 step 1 until workNameLength - 1 do bufferCharacter(i) := workName[i];
    addRecord(0, workNameLength);
    for i := 1 step 1 until lines do
    begin
      length := copiedLine(i, unitBuffer + 1);
      if logWords + recordWords(length) > blockWords then
      begin
        appendLogBlock(slot);
        emptyLogBlock
      end;
      addRecord(numberOf(i), length)
    end;
    appendLogBlock(slot)
  end;
  if inTrouble(f) then
  begin
    if not failureTold then tell("#Your pack cannot take a copy of the work file, so SAVE it on one that can.\n");
    failureTold := true; logState := logHasFailed
  end
  else
  begin
    logExists := true; failureTold := false; logState := logIsCurrent; loggedLines := lines
  end
end writeLog;

procedure removeLog;
  if logExists then
  begin
    integer f;
    f := openFile[newSlot];
    nameAsLog(f);
    requestSucceeded(f, toRemove);
    logExists := false; logState := noLog
  end removeLog;

comment Bring the log up to date, or remove it if there is nothing left to lose;
procedure keepWorkFile;
  if not unsaved then
  begin
    removeLog;
    logState := noLog
  end
  else if (logState = noLog or logState = logIsStale) and not filesAreDiscarded then writeLog;

comment Add line i to the log. To write over its last block is much quicker than to save a new version of the file;
procedure appendToLog(i); value i; integer i;
begin
  integer slot, f, length; Boolean fits;
  slot := newSlot; f := openFile[slot];
  nameAsLog(f);
  length := copiedLine(i, unitBuffer + 1);
  fits := logWords + recordWords(length) <= blockWords;
  if not fits then emptyLogBlock;
  addRecord(numberOf(i), length);
  loggedLines := loggedLines + 1;
  if fits then
  begin
    TWOD(name(memory[fileBuffer(f)]), name(logBlock[0]), blockWords);
    requestSucceeded(f, toOverwriteLast)
  end
  else if opened(f, toOpen) then appendLogBlock(slot);
  if inTrouble(f) then logState := logIsStale
end appendToLog;

comment The line of this number has just been stored;
procedure logLine(n); value n; integer n;
begin
  if logState = logIsCurrent and loggedLines < 2 * lines + spareLogLines then appendToLog(linesBefore(n + 1))
  else if logState != logHasFailed then logState := logIsStale;
  keepWorkFile
end logLine;

comment Take the records of one block of the log, which is at this address. A record that a power cut has torn has zeros
        in its text, and is passed over with the rest of its block;
procedure recoverBlock(start); value start; integer start;
begin
  integer place, k; word heading;
  while place < blockWords do
  begin
    heading := memory[start + place];
    textLength := recordLength(heading);
    if SAME(heading, 0) or textLength > longestLine or place + recordWords(textLength) > blockWords then go to done;
    for k := 0 step 1 until textLength - 1 do
    begin
      text[k] := characterFrom(start + place + 1, k);
      if text[k] = 0 then go to done
    end;
    if recordNumber(heading) = 0 and textLength <= longestName and textLength > 0 then
    begin
      for k := 0 step 1 until textLength - 1 do workName[k] := text[k];
      workNameLength := textLength; working := unsaved := true
    end
    else if working and recordNumber(heading) > 0 and recordNumber(heading) <= lastLineNumber then
      stored(recordNumber(heading));
    place := place + recordWords(textLength)
  end;
done:
end recoverBlock;

procedure recoverWorkFile;
begin
  integer slot, f;
  slot := newSlot; f := openFile[slot];
  nameAsLog(f);
  if opened(f, toOpen) then
  begin
    while filePlace(f) < fileLength(f) and not inTrouble(windowOn(slot, false)) do
    begin
      recoverBlock(fileBuffer(f));
      filePlace(f) := filePlace(f) + blockCharacters
    end;
    logExists := true; logState := logIsRecovered;
    if working then
    begin
      printWorkFile; tell(", recovered and not saved.\n")
    end
  end
end recoverWorkFile;

comment Save a recovered work file under a name that no file has, since the operator is about to begin another. To
        refuse would send the lines of a script that expects no work file into the wrong one;
procedure setAsideWorkFile;
begin
  integer slot, f, copy, k;
  slot := newSlot; f := openFile[slot];
  do
  begin
    copy := copy + 1;
    cutName(f, 0); nameString(f, "recovered-");
    for k := 10000, 1000, 100, 10, 1 do if copy >= k then nameWith(f, digitZero + copy div k mod 10);
    comment It keeps its suffix, which says what language it is in;
    if (if workNameLength > 4 then workName[workNameLength - 4] = decimalPoint else false) then
      for k := workNameLength - 4 step 1 until workNameLength - 1 do nameWith(f, workName[k])
  end
  until not requestSucceeded(f, toFind);
  fileTrouble(f) := 0;
  writeWorkFile(slot)
end setAsideWorkFile;

comment Keep the work file's unsaved changes, since the console is closing;
procedure keepUnsavedChanges;
begin
  integer i;
  if logState = logHasFailed then
  begin
    logState := logIsStale;
    keepWorkFile
  end;
  printWorkFile;
  if logState != logHasFailed then tell(", not saved. The next boot of this pack recovers it.\n")
  else
  begin
    tell(", not saved. The pack cannot keep it, so here it is.\n");
    for i := 1 step 1 until lines do
    begin
      fetchLine(i);
      printText(numberOf(i))
    end
  end
end keepUnsavedChanges;
