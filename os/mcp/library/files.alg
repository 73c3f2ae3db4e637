% The calls by which programs use files. A file is opened on a channel, which the Report's procedures read and write.

comment While a record is being opened, its place counts the characters of its name. They may be too many to keep;
private procedure nameWith(f, c); value f, c; integer f, c;
begin
  if filePlace(f) < longestName then
    entryCharacter(f, filePlace(f)) := if c = 0 then lineFeed else c;
  filePlace(f) := filePlace(f) + 1
end nameWith;

private procedure nameString(f, text); value f, text; integer f; word text;
begin
  integer i;
  for i := 0 step 1 until stringLength(text) - 1 do nameWith(f, stringCharacter(text, i))
end nameString;

private procedure cutName(f, count); value f, count; integer f, count;
begin
  integer i;
  for i := count step 1 until longestName - 1 do entryCharacter(f, i) := 0;
  filePlace(f) := count
end cutName;

comment A character of a record's name, or 0 after the last;
private integer procedure nameCharacter(f, i); value f, i; integer f, i;
  if i < longestName then nameCharacter := entryCharacter(f, i);

comment Open or create the file that a record names, and say whether that could be done;
private Boolean procedure opened(f, request); value f, request; integer f, request;
  if requestSucceeded(f, request) then
  begin
    filePlace(f) := 0; fileStage(f) := inUse;
    opened := true
  end opened;

comment CANDE's sequence numbers follow a file's text, one to a word. Let an open file be read on into them, and give
        the place of the first;
private integer procedure includeNumbers(f); value f; integer f;
begin
  integer start;
  start := wordsFor(fileLength(f)) * 6;
  if fileNumbers(f) > 0 then fileLength(f) := start + 6 * fileNumbers(f);
  includeNumbers := start
end includeNumbers;

comment A slot whose record belongs to the calling procedure;
private integer procedure newSlot;
  newSlot := fileOfCaller;

comment Have a request carried out on the file of this name, which is a fault if it cannot be, and give the record;
private integer procedure requested(slot, title, request); value slot, title, request;
  integer slot, request; word title;
begin
  integer f;
  requested := f := openFile[slot];
  nameString(f, title);
  if not opened(f, request) then failWithTrouble(f)
end requested;

comment The handle of a channel's file, which is opened again if its block has been left. Without one this is a fault;
private integer procedure handleFor(channel, complaint); value channel, complaint; integer channel; word complaint;
begin
  integer handle;
  for handle := openHandle(channel) while handle = 0 do
    if bookmarkOf(channel) = 0 then failNoting(complaint, channel) else reopen(channel);
  handleFor := handle
end handleFor;

define handleOf(channel) = handleFor(channel, "use of a channel that is not open:") #;

private procedure reopen(channel); value channel; integer channel;
begin
  integer f;
  f := openFile[newSlot];
  if namedFromBookmark(f, channel) then
  begin
    if opened(f, toOpen) then resumeChannel(f, channel) else failWithTrouble(f)
  end
end reopen;

comment Open a file of the user's pack for reading and writing, at its start, and give its channel. The file is saved
        when the calling block is left;
integer procedure openfile(title); string title;
  openfile := newChannel(requested(fileOfCaller, title, toOpen));

comment Open a new, empty file, and give its channel. Once it is saved it replaces any file of that name;
integer procedure createfile(title); string title;
  createfile := newChannel(requested(fileOfCaller, title, toCreate));

comment Save a file now, with all its changes at once, and close its channel for good;
procedure closefile(channel); value channel; integer channel;
  closeSlot(handleOf(channel));

comment Whether the user's pack has a file of this name;
Boolean procedure fileexists(title); string title;
begin
  integer f;
  f := openFile[newSlot];
  nameString(f, title);
  fileexists := requestSucceeded(f, toFind)
end fileexists;

comment Remove a file from the user's pack;
procedure removefile(title); string title;
  requested(newSlot, title, toRemove);

comment The number of characters in an open file;
integer procedure filesize(channel); value channel; integer channel;
  filesize := lengthIn(handleOf(channel));

comment How many characters of an open file lie before the next to be read or written;
integer procedure fileposition(channel); value channel; integer channel;
  fileposition := placeIn(handleOf(channel));

comment Go to a position in an open file, from 0 to its size;
procedure seek(channel, position); value channel, position; integer channel, position;
  moveIn(handleOf(channel), position);

comment The row of an array of one dimension, given its heading;
private word procedure recordRow(heading); value heading; word heading;
begin
  recordRow := NXLN(0, heading);                % which faults unless it is a heading
  if dimensionsOf(heading) != 1 then failNoting("invalid operand", "A record is an array of one dimension.");
  if elementSize(NXLN(0, heading)) = doublesSize then failNoting("invalid operand", "A record cannot hold doubles.")
end recordRow;

comment Fill an array from a file of records of its size, counting them from 0. An element takes six characters;
procedure readrecord(channel, number, elements); value channel, number; integer channel, number; array elements;
begin
  integer handle, i; word row;
  handle := handleOf(channel); row := recordRow(elements);
  if 6 * extent(row) * (number + 1) > lengthIn(handle) or number < 0 then
    failNoting("input exhausted", "The file has no such record.");
  moveIn(handle, 6 * extent(row) * number);
  for i := 0 step 1 until extent(row) - 1 do STOD(fileWord(handle), INDX(i, row))
end readrecord;

comment Write an array as a record of a file. Any records before it that the file lacks are filled with zeros;
procedure writerecord(channel, number, elements); value channel, number; integer channel, number; array elements;
begin
  integer handle, i; real start; word row;
  handle := handleOf(channel); row := recordRow(elements);
  start := 6 * extent(row) * number;
  if start > mostFileBlocks * blockCharacters then
    failNoting("file too large", "A file holds at most 33,768,000 bytes.");
  moveIn(handle, if start < lengthIn(handle) then start else lengthIn(handle));
  while placeIn(handle) < start do putInFile(handle, 0, if placeIn(handle) mod 6 = 0 then 6 else 1);
  for i := 0 step 1 until extent(row) - 1 do putInFile(handle, NXLV(i, row), 6)
end writerecord;
