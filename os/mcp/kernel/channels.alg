% Channels: the numbers by which programs know their files. No number is given out twice, so a channel that has been
% closed can never lead to some other file.
%
% A file is saved and closed when the block that opened it is left. But the block may have handed the channel on, as a
% function's result for instance. So the head of the file's record passes to the block outside, as a bookmark, and if
% the channel is used again the file is opened again at the same place.

comment How many channels have been given out. Numbers 0 to 2 are those of the keyboard and the printers;
integer channelsGiven;
define firstFileChannel = 3 #, mostBookmarks = 32 #;

comment Give the next channel to a record that has just been opened;
control integer procedure newChannel(f); value f; integer f;
begin
  newChannel := fileChannel(f) := firstFileChannel + channelsGiven;
  channelsGiven := channelsGiven + 1
end newChannel;

comment The handle of the running job's file that is open on a channel, or 0;
control integer procedure openHandle(channel); value channel; integer channel;
begin
  integer slot;
  makeWhole(channel);
  slot := firstProgramSlot;
  while (if slot < fileSlots then not isOpenAs(openFile[slot], channel) else false) do slot := slot + 1;
  if slot < fileSlots and channel >= firstFileChannel then openHandle := handleAt(slot, channel)
end openHandle;

comment The running job's bookmark for a channel, or 0;
control integer procedure bookmarkOf(channel); value channel; integer channel;
begin
  integer t, record;
  for t := job[running], nextInJob(t) while t != nobody do
  begin
    record := owned[t];
    while record != 0 do
    begin
      if (if ownedKind(record) = ownedBookmark then fileChannel(record) = channel else false) then bookmarkOf := record;
      record := nextOwned(record)
    end
  end
end bookmarkOf;

comment A file is about to be closed because its block is left. Leave a bookmark with an older frame, if there is room;
procedure leaveBookmark(f, heir); value f, heir; integer f, heir;
begin
  integer bookmark, record, after, count;
  if fileChannel(f) != 0 and not inTrouble(f) then bookmark := allocate(fileHeadWords, saveArea, job[running]);
  if bookmark != 0 then
  begin
    copyWords(bookmark, f, fileHeadWords);
    acquireInOrder(bookmark, ownedBookmark, heir);
    after := owned[running];
    for record := after while record != 0 do
    begin
      after := nextOwned(record);
      if ownedKind(record) = ownedBookmark then
      begin
        count := count + 1;
        if count > mostBookmarks then dropBookmark(record)
      end
    end
  end
end leaveBookmark;

procedure dropBookmark(bookmark); value bookmark; integer bookmark;
begin
  disclaim(bookmark);
  free(bookmark)
end dropBookmark;

comment Give a record that is being opened the name in a channel's bookmark, and say whether there is one;
control Boolean procedure namedFromBookmark(f, channel); value f, channel; integer f, channel;
begin
  integer bookmark;
  bookmark := bookmarkOf(channel);
  if bookmark != 0 then copyWords(fileEntry(f), fileEntry(bookmark), nameWords);
  namedFromBookmark := bookmark != 0
end namedFromBookmark;

comment Put a record that has been opened again in the place of a channel's bookmark, unless that has gone meanwhile;
control procedure resumeChannel(f, channel); value f, channel; integer f, channel;
begin
  integer bookmark;
  bookmark := bookmarkOf(channel);
  if bookmark != 0 then
  begin
    fileChannel(f) := channel; filePlace(f) := filePlace(bookmark); afterNumberAt(f) := afterNumberAt(bookmark);
    disclaim(f);
    memory[f] := memory[bookmark]; ownedKind(f) := ownedFile;
    nextOwned(bookmark) := f;
    dropBookmark(bookmark)
  end
end resumeChannel;

comment For the filer: it has replaced or removed the file of this record, so other channels' places mean nothing now;
control procedure dropStaleBookmarks(f); value f; integer f;
begin
  integer t, record, after;
  for t := firstUserTask step 1 until lastTask do
  begin
    after := owned[t];
    for record := after while record != 0 do
    begin
      after := nextOwned(record);
      if (if ownedKind(record) = ownedBookmark then fileChannel(record) != fileChannel(f) else false) then
      begin
        if haveOneName(record, f) then dropBookmark(record)
      end
    end
  end
end dropStaleBookmarks;

comment The case of letters does not count in a file's name;
Boolean procedure haveOneName(f, g); value f, g; integer f, g;
begin
  integer i, c, d;
  do
  begin
    c := entryCharacter(f, i); d := entryCharacter(g, i); i := i + 1
  end
  until lowerCase(c) != lowerCase(d) or c = 0 or i = longestName;
  haveOneName := lowerCase(c) = lowerCase(d)
end haveOneName;
