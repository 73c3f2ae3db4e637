% Disk files, which are files of the user's pack.
%
% Each record is written at its full length, with a line feed after it. So a file of characters is ordinary text, and yet
% any record can be found by its number. A file from elsewhere may have lines of any length, or no lines at all.

% The MCP's numbers for what can be asked about a file.
define toOpen = 1 #, toCreate = 2 #, toRemove = 5 #, toFind = 6 #;

comment A pack has no directories, owners or families. So (USER)DATA/JUNE ON PACK is called DATA.JUNE;
integer procedure requested(f, request, insists); value request, insists; array f[0]; integer request; Boolean insists;
begin
  translatetable withPeriods(ebcdic to ebcdic, "/" to ".");
  ebcdic array name[0:longestTitle + 3]; pointer p, q; integer left;
  replace name by titleOf(f) for titleLength(f) with withPeriods, " ON ";
  p := name;
  if p = "(" then scan p:p for titleLength(f) until = ")";
  if p = ")" or p = "*" then p := * + 1;
  q := p;
  while offset(q) < titleLength(f) and q ^= " ON " do q := * + 1;
  requested := requestfile(f, p, delta(p, q), request, insists)
end requested;

Boolean procedure isResident(f); array f[0];
  isResident := if f[openAt] = 1 or not isOnDisk(f) then true else requested(f, toFind, false) ^= 0;

comment Open a file unless it is open. It is a new one if NEWFILE says so, or if that is unset and it is to be written;
procedure openFor(f, writes); value writes; array f[0]; Boolean writes;
  if f[openAt] = 0 then
  begin
    Boolean isNew; integer length;
    if isOnDisk(f) then
    begin
      isNew := if f[newFileAt] ^= 0 then f[newFileAt] = mustBeNew and (writes or wasMade(f) = 0)
               else if isDependent(f) or f[updateAt] = 1 or f[useAt] = value(in) then false
               else if f[useAt] = value(io) then not isResident(f)
               else writes or f[useAt] = value(out) and wasMade(f) = 0;
      length := recordLength(f);
      channelOf(f) := requested(f, if isNew then toCreate else toOpen, true);
      storedLength(f) := length; pitchOf(f) := length + 1;
      recordCount(f) := channelRecord(f) := holdsText(f) := 0;
      if isNew then wasMade(f) := 1 else survey(f)
    end;
    f[openAt] := 1; nextRecord(f) := 0
  end openFor;

procedure closeFor(f, purges); value purges; array f[0]; Boolean purges;
begin
  if channelOf(f) ^= 0 then closefile(channelOf(f));
  channelOf(f) := f[openAt] := 0;
  if purges and isOnDisk(f) then requested(f, toRemove, false)
end closeFor;

comment Find how the records of an old file lie. It is text unless it has a control character that text does not;
procedure survey(f); array f[0];
begin
  truthset layout(48"090A0C0D");
  integer c, column, first, longest, lines; Boolean isRagged, isSized;
  isSized := f[recordSizeAt] > 0 and not isDependent(f);
  for c := nextcharacter(channelOf(f)) while (if c < 0 then false else c >= " " or c in layout) do
    if c = lineFeed then
    begin
      if lines = 0 then first := column;
      isRagged := * or column ^= first;
      lines := * + 1; column := 0
    end
    else longest := max(longest, column := * + 1);
  if c >= 0 then surveyWords(f)
  else
  begin
    isRagged := * or column > 0;
    holdsText(f) := 1;
    recordCount(f) := channelRecord(f) := lines + real(column > 0);
    if lines > 0 or isRagged then pitchOf(f) := if isRagged then 0 else first + 1;
    if not isSized and longest > 0 then storedLength(f) := if isRagged or lines = 1 then max(longest, 90) else longest
  end
end survey;

comment The same for a file that is not text. If it has no line feeds at regular places, it has the declared records;
procedure surveyWords(f); array f[0];
begin
  integer total, pitch;

  Boolean procedure suits(pitch); value pitch; integer pitch;
  begin
    integer place; Boolean holds;
    holds := total mod pitch = 0;
    for place := pitch step pitch while holds and place <= total do
    begin
      seekchannel(channelOf(f), place - 1);
      holds := nextcharacter(channelOf(f)) = lineFeed
    end;
    suits := holds
  end suits;

  total := filesize(channelOf(f));
  if not suits(pitchOf(f)) then
  begin
    for pitch := 2 step 1 while (if pitch > min(total, 6 * 65535 + 1) then false else not suits(pitch)) do;
    if suits(pitch) then storedLength(f) := (pitchOf(f) := pitch) - 1 else pitchOf(f) := storedLength(f)
  end;
  recordCount(f) := (total + pitchOf(f) - 1) div pitchOf(f)
end surveyWords;

comment Put the channel at the start of a record that the file has, or just after the last;
procedure findRecord(f, number); value number; array f[0]; integer number;
  if pitchOf(f) > 0 then seekchannel(channelOf(f), min(number * pitchOf(f), filesize(channelOf(f))))
  else
  begin
    if number < channelRecord(f) then seekchannel(channelOf(f), channelRecord(f) := 0);
    for channelRecord(f) := channelRecord(f) step 1 until number - 1 do readLine(channelOf(f), titleOf(f), 0)
  end findRecord;

comment Read the next record, and give how many of its characters there was room for, or -1 if there is none;
integer procedure readFromDisk(f, record, room); value record, room; array f[0]; pointer record; integer room;
begin
  integer c, count;
  room := min(room, storedLength(f));
  if nextRecord(f) < 0 or nextRecord(f) >= recordCount(f) then count := -1
  else
  begin
    findRecord(f, nextRecord(f));
    if holdsText(f) = 1 then
    begin
      if nextRecord(f) = 0 then passByteOrderMark(channelOf(f));
      count := max(readLine(channelOf(f), record, room), 0)
    end
    else
      for c := nextcharacter(channelOf(f)) while c >= 0 and count < room do
      begin
        replace record:record by c.[7:48] for 1;
        count := * + 1
      end;
    channelRecord(f) := nextRecord(f) := * + 1
  end;
  readFromDisk := count
end readFromDisk;

procedure passByteOrderMark(channel); value channel; integer channel;
begin
  integer mark;
  thru 3 do mark := 256 * mark + nextcharacter(channel);
  if mark ^= 4"EFBBBF" then seekchannel(channel, 0)
end passByteOrderMark;

comment Write the next record. Any before it that the file lacks are blank;
procedure writeToDisk(f, record, count); value record, count; array f[0]; pointer record; integer count;
begin
  integer channel, room;

  procedure writeRecord(count); value count; integer count;
  begin
    ebcdic array padded[0:room];
    replace padded by record for count, " " for room - count, 48"0A";
    outtext(channel, padded, if pitchOf(f) = storedLength(f) and holdsText(f) = 0 then room else room + 1)
  end writeRecord;

  if nextRecord(f) < 0 then failwith("invalid index", "Records are numbered from 0.");
  channel := channelOf(f);
  count := withoutBlanks(record, min(count, storedLength(f)));
  room := if holdsText(f) = 0 then storedLength(f) else pitchOf(f) - 1;
  if count > room then
  begin
    if nextRecord(f) < recordCount(f) then
      failwith("record overflow", "This file's lines are shorter, or differ in length, so only its end can be written.");
    endLastLine(channel);
    pitchOf(f) := 0; room := count
  end
  else findRecord(f, min(nextRecord(f), recordCount(f)));
  thru nextRecord(f) - recordCount(f) do writeRecord(0);
  writeRecord(count);
  recordCount(f) := max(recordCount(f), channelRecord(f) := nextRecord(f) := * + 1)
end writeToDisk;

comment Go to the end of a text, and give its last line a line feed if it lacks one;
procedure endLastLine(channel); value channel; integer channel;
  if filesize(channel) > 0 then
  begin
    seekchannel(channel, filesize(channel) - 1);
    if nextcharacter(channel) ^= lineFeed then endLines(channel, 1)
  end endLastLine;

comment SEEK, and REWIND, which does nothing to a file that is closed;
procedure seekRecordIn(f, number); value number; array f[0]; integer number;
begin
  if number ^= 0 then openFor(f, false);
  nextRecord(f) := number
end seekRecordIn;
