% A file is an array of 72 words: first its attributes, in the compiler's order, then its state, and then its title.

define kindAt = 0 #, recordSizeAt = 1 #, frameSizeAt = 2 #, unitsAt = 3 #, useAt = 4 #, newFileAt = 5 #,
       dependentAt = 6 #, fileTypeAt = 7 #, fileKindAt = 8 #, updateAt = 9 #, openAt = 10 #, presentAt = 11 #,
       residentAt = 12 #, availableAt = 13 #, lastRecordAt = 14 #, nextRecordAt = 15 #, recordAt = 16 #,
       blockSizeAt = 17 #;

define channelOf(f) = f[40] #,                  % 0 unless it is open on disk
       hasTitle(f) = f[41] #, wasMade(f) = f[42] #,
       recordCount(f) = f[43] #, nextRecord(f) = f[nextRecordAt] #,
       storedLength(f) = f[44] #,               % the characters in each record of an open disk file
       pitchOf(f) = f[45] #,                    % from one record to the next, or 0 if they are lines of any length
       holdsText(f) = f[46] #,
       channelRecord(f) = f[47] #,              % the line at which the channel stands
       linesOnPage(f) = f[48] #,
       titleLength(f) = f[55] #, titleOf(f) = pointer(f[56]) #, longestTitle = 96 #;

% NEWFILE is 0 until it is set.
define mustBeNew = 1 #, mustBeOld = 2 #;

define isDependent(f) = (f[dependentAt] = 1 or f[fileTypeAt] >= 7) #;

comment A file of no kind is on disk if it has been given a title, and is otherwise the terminal;
integer procedure kindOf(f); array f[0];
  kindOf := if f[kindAt] ^= value(dontcare) then f[kindAt] else if hasTitle(f) = 1 then value(disk) else value(remote);

Boolean procedure isOnDisk(f); array f[0];
  isOnDisk := kindOf(f) = value(disk) or kindOf(f) = value(pack) or kindOf(f) = value(tape);

comment The characters in each of the units that MAXRECSIZE and the length of a READ or a WRITE count;
integer procedure unitOf(f); array f[0];
  unitOf := if f[frameSizeAt] = 8 or f[unitsAt] = value(characters) then 1 else 6;

comment The characters in a record;
integer procedure recordLength(f); array f[0];
  recordLength := if channelOf(f) ^= 0 then storedLength(f)
                  else if f[recordSizeAt] > 0 then f[recordSizeAt] * unitOf(f)
                  else if isOnDisk(f) then 180
                  else if kindOf(f) = value(printer) then 132 else 84;

procedure nameFile(f, name, count); value name, count; array f[0]; pointer name; integer count;
  replace titleOf(f) by name for titleLength(f) := min(count, longestTitle);

procedure setTitle(f, title, count); value title, count; array f[0]; pointer title; integer count;
begin
  count := withoutBlanks(title, count);
  if (if count = 0 then false else title + (count - 1) = ".") then count := * - 1;
  if count > longestTitle then failwith("invalid file name", "A title has at most 96 characters.");
  if channelOf(f) ^= 0 then failwith("file is open", "Its title can be changed only while it is closed.");
  nameFile(f, title, count);
  hasTitle(f) := 1; wasMade(f) := 0
end setTitle;

procedure takeTitle(f, title); value title; array f[0]; pointer title;
begin
  integer left;
  scan title for left:beforeNul(title) until = ".";
  setTitle(f, title, beforeNul(title) - left)
end takeTitle;

procedure appendTitle(s, f); array s, f[0];
begin
  ebcdic array title[0:longestTitle];
  replace title by titleOf(f) for titleLength(f), ".";
  appendText(s, title, titleLength(f) + 1)
end appendTitle;

procedure setAttribute(f, attribute, setting); value attribute, setting; array f[0]; integer attribute, setting;
  case attribute of
  begin
    openAt: if setting = 1 then openFor(f, false) else closeFor(f, false);
    newFileAt: f[newFileAt] := if setting = 1 then mustBeNew else mustBeOld;
    frameSizeAt:
      if setting ^= 8 and setting ^= 48 then failwith("invalid operand", "FRAMESIZE is 8 or 48.");
      f[frameSizeAt] := setting;
    recordSizeAt:
      if setting < 0 or setting > 65535 then failwith("invalid operand", "MAXRECSIZE is from 0 to 65,535.");
      f[recordSizeAt] := setting;
    else: f[attribute] := setting
  end setAttribute;

integer procedure attributeOf(f, attribute); value attribute; array f[0]; integer attribute;
  case attribute of
  begin
    kindAt: attributeOf := kindOf(f);
    recordSizeAt: attributeOf := wordsFor(recordLength(f), unitOf(f));
    blockSizeAt: attributeOf := max(f[blockSizeAt], attributeOf(f, recordSizeAt));
    frameSizeAt: attributeOf := 8 * unitOf(f);
    unitsAt: attributeOf := real(unitOf(f) = 1);
    newFileAt: attributeOf := real(f[newFileAt] = mustBeNew);
    fileKindAt:
      attributeOf := if f[fileKindAt] ^= 0 then f[fileKindAt] else if holdsText(f) = 1 then value(seqdata) else value(data);
    residentAt: attributeOf := real(isResident(f));
    presentAt: availableAt:
      if isResident(f) then openFor(f, false);
      attributeOf := if f[openAt] = 1 then 1 else if attribute = presentAt then 0 else 2;
    lastRecordAt:
      openFor(f, false);
      attributeOf := recordCount(f) - 1;
    recordAt: attributeOf := nextRecord(f) - 1;
    else: attributeOf := f[attribute]
  end attributeOf;
