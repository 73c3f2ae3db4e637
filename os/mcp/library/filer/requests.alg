% What the filer does for an open file. Here `slot` is the one being served, and `f` is its record.
%
% An open file has its own map, and counts as a user of every block in it. So it goes on seeing the file as it was when
% it was opened, and a block with no other user can be written in place. All the room that saving will need is set
% aside as the file grows, so that closing cannot fail.

comment For each slot, the block of the pack that holds each block of its file;
integer array map[0:lastFileSlot, 0:mostFileBlocks div mappedBlocks - 1, 0:mappedBlocks - 1];
define mapped(i) = map[slot, (i) div mappedBlocks, (i) mod mappedBlocks] #, wanted = entryOfSlot(slot) #;

comment For each slot: how many blocks its map has, how many are reserved to write that map in, and its state;
integer array held, reserved, standing[0:lastFileSlot];
define nameless = 0 #, unchanged = 1 #, changed = 2 #,
       outdated = 3 #;                          % another version has been saved since it was opened

comment How many open files have been changed. The directory keeps a vacancy for each, in case it is new;
integer changedFiles;
define hasVacancy = (filesOnPack + changedFiles < directoryLength * (blockEntries - 1)) #;

procedure refuse(cause, advice); value cause, advice; word cause, advice;
begin
  fileTrouble(f) := cause; fileAdvice(f) := advice
end refuse;

define refuseAsDamaged = refuse("damaged pack", "`b6700 disk check` says which files can still be copied from it.") #;

comment Take some blocks off spareBlocks, or else refuse the request;
Boolean procedure roomFor(count); value count; integer count;
  if count > spareBlocks then refuse("pack full", "Nothing has been lost. Remove a file, or use a larger pack.")
  else
  begin
    spareBlocks := spareBlocks - count;
    roomFor := true
  end roomFor;

procedure serve(request); value request; integer request;
begin
  integer e;
  if request = toFetch then moveWindow
  else if request = toAlter then alter
  else if request = toList then
  begin
    if not ranked then rank;
    if filePlace(f) <= filesOnPack then describe(ranking[filePlace(f)]) else refuse("no such file", noDetail)
  end
  else if not wellNamed then
    refuse("invalid file name", "A name has 1 to 48 bytes, and none of / \\ : \" ` { | } ~ or a control character.")
  else if request = toCreate then
  begin
    standing[slot] := unchanged;
    beginChanges
  end
  else
  begin
    e := if request = toGuess then entryWithSuffix else entryNamed(wanted);
    if e = 0 then refuse("no such file", noDetail)
    else if request = toRemove then remove(e)
    else if request = toOverwriteLast then overwriteLast(e)
    else
    begin
      describe(e);
      if request = toOpen then open(e)
    end
  end
end serve;

comment Take the record's name as the wanted one, and say whether a file may have it;
Boolean procedure wellNamed;
begin
  comment These are " / : \ ` and everything from { to delete;
  define isForbidden(c) = (c = 34 or c = 47 or c = 58 or c = 92 or c = 96 or c >= 123 and c <= 127) #;
  integer i, c; Boolean good;
  for i := 0 step 1 until nameWords - 1 do field(wanted, i) := memory[fileEntry(f) + i];
  good := not isVacant(wanted);
  i := 0;
  for c := nameCharacter(f, i) while c != 0 do
  begin
    good := good and c >= blank and not isForbidden(c);
    i := i + 1
  end;
  wellNamed := good and filePlace(f) <= longestName
end wellNamed;

comment The entry with the wanted name, or failing that with the suffix of a program after it;
integer procedure entryWithSuffix;
begin
  integer e, length;

  procedure try(suffix); string suffix;
    if e = 0 then
    begin
      nameString(f, suffix);
      if wellNamed then e := entryNamed(wanted);
      if e = 0 then cutName(f, length)
    end try;

  length := filePlace(f);
  try(""); try(".alg"); try(".sim"); try(".scm"); try(".asm"); try(".obj");
  entryWithSuffix := e
end entryWithSuffix;

comment Copy an entry's name, length, date and count of sequence numbers into the record;
procedure describe(e); value e; integer e;
begin
  integer k;
  for k := 0 step 1 until nameWords - 1 do memory[fileEntry(f) + k] := field(e, k);
  fileLength(f) := lengthAt(e); fileDate(f) := field(e, dateField).[35:36]; fileNumbers(f) := numbersAt(e)
end describe;

comment Read a file's map into the slot's, and count the slot as a user of each block;
procedure open(e); value e; integer e;
begin
  Boolean procedure hold(block, i); value block, i; integer block, i;
  begin
    hold := true;
    if (if block < blockCount then uses[block] <= 0 else true) then hold := false
    else if i >= 0 then
    begin
      mapped(i) := block; held[slot] := i + 1;
      uses[block] := uses[block] + 1
    end
  end hold;

  standing[slot] := unchanged;
  if not visitBlocks(e, hold) then refuseAsDamaged
end open;

comment Write the record's buffer over the last block of a saved file. A power cut may leave that block part old and
        part new, so this is only for the console's log, which is made to bear that;
procedure overwriteLast(e); value e; integer e;
begin
  integer last, link, k;
  last := blocksFor(lengthAt(e), numbersAt(e)) - 1;
  link := blockIn(field(e, mapField));
  for k := 0 step 1 until last div mappedBlocks do
    if fetched(link, blockBuffer) then link := blockIn(memory[blockBuffer]);
  if packDamaged or last < 0 then refuseAsDamaged
  else store(blockIn(memory[blockBuffer + 1 + last mod mappedBlocks]), fileBuffer(f))
end overwriteLast;

comment Bring in the block at the file's place, after writing out the one that was there if it has been altered;
procedure moveWindow;
begin
  integer i;
  i := filePlace(f) div blockCharacters;
  if i != fileWindow(f) then
  begin
    flush;
    fileWindow(f) := i;
    if i >= held[slot] then fillWords(fileBuffer(f), blockWords, 0)
    else if not fetched(mapped(i), fileBuffer(f)) then refuseAsDamaged
  end
end moveWindow;

procedure flush;
  if windowAltered(f) = 1 then
  begin
    store(mapped(fileWindow(f)), fileBuffer(f));
    windowAltered(f) := 0
  end flush;

comment Make the block at the file's place one that may be written;
procedure alter;
begin
  integer i, maps;
  i := filePlace(f) div blockCharacters;
  if standing[slot] != changed then beginChanges;
  if i >= mostFileBlocks then refuse("file too large", "A file holds at most 33,768,000 bytes.");
  if not inTrouble(f) then moveWindow;
  if inTrouble(f) then
  else if i = held[slot] then
  begin
    maps := mapsFor(i + 1) - reserved[slot];
    if roomFor(1 + maps) then
    begin
      mapped(i) := newBlock; held[slot] := i + 1;
      reserved[slot] := reserved[slot] + maps
    end
  end
  else if uses[mapped(i)] > 1 then
  begin
    if roomFor(1) then
    begin
      letGo(mapped(i));
      mapped(i) := newBlock
    end
  end;
  if not inTrouble(f) then windowAltered(f) := 1
end alter;

comment Whether another slot has the wanted name open, and is in this state;
define rivals(s, how) = (if s != slot and standing[s] = how then compared(entryOfSlot(s), wanted) = 0 else false) #;

Boolean procedure changedElsewhere;
begin
  integer s;
  for s := 0 step 1 until fileSlots - 1 do if rivals(s, changed) then changedElsewhere := true
end changedElsewhere;

comment Only one slot may change a file at a time, and only its latest version, so that no change is lost unnoticed;
procedure beginChanges;
begin
  if packDamaged then refuseAsDamaged
  else if changedElsewhere or standing[slot] = outdated then
    refuse("file in use", "It is being changed through another channel, or has been since this one was opened.")
  else if hasVacancy or entryNamed(wanted) != 0 then                % the directory need not grow
  else if directoryLength = directoryBlocks then refuse("pack full", "A pack holds at most 13,824 files.")
  else if roomFor(1) then lengthenDirectory;
  if (if inTrouble(f) then false else roomFor(mapsFor(held[slot]))) then
  begin
    reserved[slot] := mapsFor(held[slot]);
    standing[slot] := changed; changedFiles := changedFiles + 1;
    fileNumbers(f) := 0
  end
end beginChanges;

comment The file has been replaced or removed, so whoever has the old version open may no longer change it;
procedure outdateRivals;
begin
  integer s;
  for s := 0 step 1 until fileSlots - 1 do if rivals(s, unchanged) then standing[s] := outdated;
  dropStaleBookmarks(f)
end outdateRivals;

Boolean procedure drop(block, i); value block, i; integer block, i;
begin
  letGo(block);
  drop := true
end drop;

comment One more entry keeps the one that is being replaced, until its blocks can be freed;
define replaced = entryOfSlot(lastFileSlot + 1) #;

procedure keepAsReplaced(e); value e; integer e;
begin
  integer k;
  for k := lengthField step 1 until numbersField do field(replaced, k) := field(e, k)
end keepAsReplaced;

procedure remove(e); value e; integer e;
  if packDamaged then refuseAsDamaged
  else if changedElsewhere then refuse("file in use", "It is being changed through another channel.")
  else
  begin
    keepAsReplaced(e);
    strikeOut(e);
    commit(e);
    visitBlocks(replaced, drop);
    outdateRivals
  end remove;

comment Write the map, last block first, and then the entry. Only then are the old version's blocks free;
procedure save;
begin
  integer count, link, i, e;
  flush;
  count := blocksFor(fileLength(f), fileNumbers(f));
  fillWords(blockBuffer, blockWords, 0);
  for i := count - 1 step -1 until 0 do
  begin
    memory[blockBuffer + 1 + i mod mappedBlocks] := mapped(i);
    uses[mapped(i)] := uses[mapped(i)] + 1;
    if i mod mappedBlocks = 0 then
    begin
      memory[blockBuffer] := link;
      link := newBlock; reserved[slot] := reserved[slot] - 1;
      store(link, blockBuffer)
    end
  end;

  e := entryNamed(wanted);
  if e != 0 then keepAsReplaced(e)
  else
  begin
    field(replaced, lengthField) := field(replaced, numbersField) := 0;
    e := vacancy; vacancy := after(e);
    for i := 0 step 1 until nameWords - 1 do field(e, i) := field(wanted, i);
    enter(e)
  end;
  field(e, lengthField) := fileLength(f); field(e, dateField) := today;
  field(e, mapField) := link; field(e, numbersField) := fileNumbers(f);
  commit(e);
  visitBlocks(replaced, drop);
  outdateRivals
end save;

comment Save the file if it has been changed and all is well, and give up the slot's blocks;
procedure close;
begin
  integer i;
  if standing[slot] = changed then
  begin
    if fileStage(f) = toBeSaved and not inTrouble(f) then save;
    changedFiles := changedFiles - 1
  end;
  for i := held[slot] - 1 step -1 until 0 do letGo(mapped(i));
  spareBlocks := spareBlocks + reserved[slot];
  held[slot] := reserved[slot] := 0;
  standing[slot] := nameless
end close;
