% Open files, as their users see them.
%
% An open file is a record that some frame owns, with a window on one block of the file. A task reads and writes the
% window by itself. For all else it leaves a request in the record and waits for the filer (library/filer.alg), the only
% task that touches the user's pack. So a task may be ended at any moment, and the pack's tables are never half changed.

define blockWords = 336 #, blockCharacters = 2016 #, nameWords = 8 #, longestName = 48 #, entryWords = 12 #;

% A record. It holds a copy of the file's directory entry, from fileEntry on.
define fileStage(f) = memory[f + 1] #, fileRequest(f) = memory[f + 2] #,
       fileTrouble(f) = memory[f + 3] #, fileAdvice(f) = memory[f + 4] #,       % two strings, once a request has failed
       filePlace(f) = memory[f + 5] #,                                          % in characters
       fileWindow(f) = memory[f + 6] #, windowAltered(f) = memory[f + 7] #,     % which block the buffer has, or -1
       fileEntry(f) = (f + 8) #, fileLength(f) = memory[f + 16] #, fileDate(f) = memory[f + 17] #,
       fileNumbers(f) = memory[f + 19] #,                                       % how many sequence numbers it has
       fileChannel(f) = memory[f + 20] #,                                       % 0 unless a program has it open
       afterNumberAt(f) = memory[f + 21] #,                                     % the place where a number read ended
       fileHeadWords = 22 #,
       fileBuffer(f) = (f + fileHeadWords + 1) #,                               % after a word for sendMessage
       fileRecordWords = fileHeadWords + 1 + blockWords #,
       entryCharacter(f, i) = characterFrom(fileEntry(f), i) #,
       inTrouble(f) = (RTAG(fileTrouble(f)) != operandTag) #,
       failWithTrouble(f) = failNoting(fileTrouble(f), fileAdvice(f)) #;

% The stages of a record, and the requests that can be left in it.
define beingOpened = 0 #, inUse = 1 #, toBeSaved = 2 #, toBeDropped = 3 #;
define noRequest = 0 #, toOpen = 1 #, toCreate = 2 #, toFetch = 3 #, toAlter = 4 #, toRemove = 5 #, toFind = 6 #,
       toGuess = 7 #, toList = 8 #, toOverwriteLast = 9 #;

comment The record in each slot, or 0. The first two are kept for the console, so that programs cannot lock it out;
integer array openFile[0:lastFileSlot];
define firstProgramSlot = 2 #, lastFileSlot = 33 #,
       filerQueue = unitQueue(lastUnit) #;                                      % there is no such unit

% Slots are used again, so a file is asked for by a handle, which has its channel as well as its slot. The MCP's own
% files have no channel, and then the handle is just the slot.
define handleAt(slot, channel) = (64 * (channel) + slot) #,
       slotOf(handle) = (handle mod 64) #, channelOf(handle) = (handle div 64) #,
       unitOfHandle(handle) = (lastUnit + 1 + handle) #;                        % for `put`, which takes a unit

comment How many slots have ever been used, and how many records are in them now;
integer fileSlots, openFiles;

comment The slot of a new record, which belongs to the caller of our caller. The first call starts the filer;
control integer procedure fileOfCaller;
begin
  integer f, slot;
  if state[filerTask] = unused then
  begin
    comment Make room for the filer. That may sleep, and another task start it meanwhile;
    free(obtain(newStackWords + 2 * firstLineWords));
    if state[filerTask] = unused then startSystemTask(filerTask, name(filer), controllerPriority)
  end;
  f := obtain(fileRecordWords);
  slot := if running < firstUserTask then 0 else firstProgramSlot;
  while (if slot > lastFileSlot then false else openFile[slot] != 0) do slot := slot + 1;
  if slot > lastFileSlot then
  begin
    free(f);
    failNoting("too many open files", "Programs may have 32 files open between them.")
  end;
  fillWords(f, fileBuffer(f) - f, 0);
  fileWindow(f) := -1;
  acquire(f, ownedFile, callerOf(callerOf(ownFrame)) - stackBase);
  openFile[slot] := f; openFiles := openFiles + 1;
  if slot >= fileSlots then fileSlots := slot + 1;
  fileOfCaller := slot
end fileOfCaller;

define alertFiler = if state[filerTask] = waiting and reason[filerTask] = forWork then wake(filerTask) #,
       awaitFiler = sleepIn(filerQueue, forUnit, userPack) #;

comment Have a request carried out on a record that is being opened, and so cannot be closed by any other task;
control Boolean procedure requestSucceeded(f, request); value f, request; integer f, request;
begin
  fileRequest(f) := request;
  alertFiler;
  while fileRequest(f) != noRequest do awaitFiler;
  requestSucceeded := not inTrouble(f)
end requestSucceeded;

comment The record of a file, once the filer has done with it. Another task of our job may close it whenever we sleep,
        so a caller must not keep it past a sleep;
integer procedure idleFile(handle); value handle; integer handle;
begin
  integer f;
  do
  begin
    if f != 0 then awaitFiler;
    f := openFile[slotOf(handle)];
    if not isOpenAs(f, channelOf(handle)) then failNoting("use of a channel that is not open:", channelOf(handle))
  end
  until fileRequest(f) = noRequest;
  idleFile := f
end idleFile;

define isOpenAs(f, channel) =
  (if f = 0 then false else fileChannel(f) = channel and fileStage(f) = inUse and job[ownedBy(f)] = job[running]) #;

comment The same, with the window on the file's place, unless that is its end and we are only reading. Trouble ends a
        program. The MCP's own tasks go on harmlessly, and ask afterwards;
control integer procedure windowOn(handle, writing); value handle, writing; integer handle; Boolean writing;
begin
  integer f;
  for f := idleFile(handle)
  while (if writing then windowAltered(f) = 0 or fileWindow(f) != filePlace(f) div blockCharacters
         else fileWindow(f) != filePlace(f) div blockCharacters and filePlace(f) < fileLength(f))
        and not inTrouble(f) do
  begin
    fileRequest(f) := if writing then toAlter else toFetch;
    alertFiler
  end;
  if inTrouble(f) and running >= firstUserTask then failWithTrouble(f);
  windowOn := f
end windowOn;

define wordAtPlace(f) = memory[fileBuffer(f) + filePlace(f) mod blockCharacters div 6] #;

comment Write a character, or with a width of six the whole word that the place is in, and move past it. Another task
        may have left the place anywhere, and it must not pass the window's end, where the file has no block yet;
control procedure putInFile(handle, x, width); value handle, x, width; integer handle, width; word x;
begin
  integer f;
  f := windowOn(handle, true);
  if width = 1 then characterOf(wordAtPlace(f), filePlace(f) mod 6) := x
  else
  begin
    wordAtPlace(f) := x;
    filePlace(f) := filePlace(f) div 6 * 6
  end;
  filePlace(f) := filePlace(f) + width;
  if filePlace(f) > fileLength(f) then fileLength(f) := filePlace(f)
end putInFile;

comment The next character, or endOfInput. Unless it is to be taken, it will be the next one again;
control integer procedure fileCharacter(handle, taking); value handle, taking; integer handle; Boolean taking;
begin
  integer f;
  f := windowOn(handle, false);
  if filePlace(f) >= fileLength(f) or inTrouble(f) then fileCharacter := endOfInput
  else
  begin
    fileCharacter := characterOf(wordAtPlace(f), filePlace(f) mod 6);
    if taking then filePlace(f) := filePlace(f) + 1
  end
end fileCharacter;

comment Read the word at a multiple of six, and move past it;
control word procedure fileWord(handle); value handle; integer handle;
begin
  integer f;
  f := windowOn(handle, false);
  if filePlace(f) + 6 > fileLength(f) then failNoting("input exhausted", "The file has no such record.");
  fileWord := wordAtPlace(f);
  filePlace(f) := filePlace(f) + 6
end fileWord;

control integer procedure placeIn(handle); value handle; integer handle;
  placeIn := filePlace(idleFile(handle));

control integer procedure lengthIn(handle); value handle; integer handle;
  lengthIn := fileLength(idleFile(handle));

comment Go to a place in a file. The window follows when the file is next read or written;
control procedure moveIn(handle, place); value handle, place; integer handle, place;
begin
  integer f;
  makeWhole(place);
  f := idleFile(handle);
  if place < 0 or place > fileLength(f) then failNoting("invalid index", "The file has no such place.");
  filePlace(f) := place
end moveIn;

comment A number has just been read from a file. The separators after it do not count for endoffile;
control procedure noteNumberIn(handle); value handle; integer handle;
begin
  integer f;
  f := idleFile(handle);
  afterNumberAt(f) := filePlace(f)
end noteNumberIn;

comment Whether the last thing that was read from a file was a number;
control Boolean procedure followsNumber(handle); value handle; integer handle;
begin
  integer f;
  f := idleFile(handle);
  followsNumber := filePlace(f) > 0 and afterNumberAt(f) = filePlace(f)
end followsNumber;

comment Close a file before its block is left;
control procedure closeSlot(handle); value handle; integer handle;
begin
  integer f;
  f := idleFile(handle);
  disclaim(f);
  handOver(f)
end closeSlot;

comment Give the filer a record that no frame owns any longer. What a task that failed was writing is dropped, so the
        old file stands. The undertaker must not wait, since the filer may be waiting for it to free some memory;
procedure handOver(f); value f; integer f;
begin
  integer slot;
  while openFile[slot] != f do slot := slot + 1;
  fileStage(f) := if hasFailed(ownedBy(f)) then toBeDropped else toBeSaved;
  savedWords[areaOwner(f)] := savedWords[areaOwner(f)] - areaSize(f);
  areaOwner(f) := filerTask;
  savedWords[filerTask] := savedWords[filerTask] + areaSize(f);
  alertFiler;
  if running != undertakerTask then
    while (if openFile[slot] = f then fileStage(f) >= toBeSaved else false) do awaitFiler
end handOver;

comment For the filer: the next slot that needs it. Closing comes first, so that whoever asks later sees the result.
        Otherwise the slots take turns;
control integer procedure nextFileSlot(last); value last; integer last;
begin
  integer found, k, slot;
  found := -1;
  do
  begin
    for k := fileSlots step -1 until 1 do
    begin
      slot := (last + k) mod fileSlots;
      if openFile[slot] != 0 then
      begin
        if fileStage(openFile[slot]) >= toBeSaved then
        begin
          found := slot; k := 0                 % which ends the search
        end
        else if fileRequest(openFile[slot]) != noRequest then found := slot
      end
    end;
    if found < 0 then sleep(forWork, nobody)
  end
  until found >= 0;
  nextFileSlot := found
end nextFileSlot;

comment For the filer: it has carried out a slot's request, or closed its file;
control procedure fileServed(slot, closed); value slot, closed; integer slot; Boolean closed;
begin
  fileRequest(openFile[slot]) := noRequest;
  if closed then
  begin
    free(openFile[slot]);
    openFile[slot] := 0; openFiles := openFiles - 1
  end;
  wakeAll(filerQueue)
end fileServed;
