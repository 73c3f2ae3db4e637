% Giving a mom another row, for RESIZE. The mom stays where it is, so every pointer that leads to it stays good. But each
% copy of the mom has the old row's length, and must be mended.
%
% This is in the kernel because it keeps both moms in variables. To read in absent code might overlay one of the rows,
% and the overlay would not bring those variables up to date.

define momOf(d) = (if presentBit(d) = 1 then areaMom(address(d)) else address(d)) #;

control integer procedure sizeInMom(row); value row; word row;
  sizeInMom := elementSize(memory[momOf(row)]);

comment Exchange a row with the one whose mom is at the address `spare`. The disk is held so that no other task is in the
        middle of reading either row;
control procedure exchangeRows(row, spare); value row, spare; word row; integer spare;
begin
  integer mom, t, record; word old, new;

  comment Whether a copy is that of a page of the old row;
  Boolean procedure isOldPage(d); value d; word d;
    if pagedBit(old) = 1 and presentBit(old) = 1 and (presentBit(d) = 0 or address(d) >= firstArea) then
    begin
      integer page;
      page := momOf(d);
      if page >= address(old) and page < address(old) + pagesOf(old) then
        isOldPage := presentBit(d) = 0 or address(memory[page]) = address(d)
    end isOldPage;

  comment A copy that names an element which is no longer there is left naming none;
  procedure mend(place); value place; integer place;
  begin
    word d; Boolean isOld;
    d := memory[place];
    isOld := if presentBit(d) = 1 then presentBit(old) = 1 and address(d) = address(old) else address(d) = mom;
    if elementSize(d) != pointerSize and elementSize(d) != charactersSize and (isOld or isOldPage(d)) then
    begin
      if indexedBit(d) = 0 and isOld then
      begin
        extent(d) := extent(new); pagedBit(d) := pagedBit(new)
      end
      else if not isOld or pagedBit(new) = 1 or extent(d) >= extent(new) then indexedBit(d) := extent(d) := 0;
      presentBit(d) := 0; address(d) := mom;
      memory[place] := d
    end
  end mend;

  procedure mendStack(t); value t; integer t;
  begin
    integer base, i; word copy, mask;
    copyBit(copy) := 1;
    mask := STAG(copy, everyBit); copy := STAG(copy, descriptorTag);
    base := address(stackVector[t]);
    i := wordsInUse(t);
    for i := SRCH(copy, mask, rowAt(base, i)) while i >= 0 do
    begin
      mend(base + i); noteProgress
    end
  end mendStack;

  claimUnit(overlayDisk);
  mom := momOf(row); old := memory[mom]; new := memory[spare];
  for t := job[running], nextInJob(t) while t != nobody do
  begin
    if presentBit(stackVector[t]) = 1 then mendStack(t);
    record := owned[t];
    while record != 0 do
    begin
      if ownedKind(record) = ownedHeading and RTAG(memory[record + 1]) = descriptorTag then mend(record + 1);
      record := nextOwned(record)
    end
  end;
  memory[mom] := new; memory[spare] := old;
  if presentBit(new) = 1 then areaMom(address(new)) := mom;
  if presentBit(old) = 1 then areaMom(address(old)) := spare;
  releaseUnit(overlayDisk)
end exchangeRows;
