% The presence interrupt: an operator has met an absent descriptor. Only the mom is updated here. The microcode brings
% copies up to date when it next uses them.
%
% Whenever this cannot finish it just returns, and the operator interrupts again.
%
% A mom cannot be freed while we sleep if we reached it by name: its block waits for our burial, and we are not ended
% while we hold a unit. But a pointer may lead into a block that does not wait for us. So a task that may have come that
% way keeps no mom while it waits for the disk, and freeRows calls off a read that is under way.

comment How many presence interrupts there have been;
integer presenceInterrupts;

comment The first sector of the row that is being read from the overlay disk, or 0 if that row has been freed;
integer arrivingSector;

comment Bring in an absent row or segment. The address and the bits of its mom tell which kind it is;
procedure makePresent(mom); value mom; integer mom;
begin
  word d;
  d := memory[mom];
  presenceInterrupts := presenceInterrupts + 1;
  if presentBit(d) = 1 then                     % another task has brought it in
  else if mom < segmentTable + firstProgramSegment then readIn(mom, systemPack, codeArea)
  else if mom < segmentTable + segmentSlots then readIn(mom, jobPack, codeArea)
  else if isDopeVector(d) then create(mom, saveArea, extent(d), memory[address(d)])
  else if pagedBit(d) = 1 then create(mom, saveArea, pagesOf(d), firstPage(d))
  else if address(d) = neverTouched then create(mom, rowArea, extent(d), 0)
  else if hasPointers(job[running]) and unitUser[overlayDisk] != nobody then awaitFreeUnit(overlayDisk)
  else readIn(mom, overlayDisk, rowArea)
end makePresent;

define neverTouched = 0 #, pagesOf(d) = ((extent(d) + pageWords - 1) div pageWords) #;

comment The mom of a page of a paged row, before it is touched;
word procedure firstPage(d); value d; word d;
begin
  pagedBit(d) := 0; extent(d) := pageWords; address(d) := neverTouched;
  firstPage := d
end firstPage;

comment Give a mom its row for the first time;
procedure create(mom, kind, size, filling); value mom, kind, size, filling; integer mom, kind, size; word filling;
begin
  integer area;
  if not (if kind = rowArea then gaveWayForRow(size) else gaveWayForSaveArea(size)) then
  begin
    area := allocate(size, kind, job[running]);
    if area = 0 then memoryShortage(size)
    else
    begin
      fillWords(area, size, filling);
      if kind = rowArea then rowWords[job[running]] := rowWords[job[running]] + size;
      arrive(area, mom)
    end
  end
end create;

comment An area has been filled. Link it to its mom, and make the mom present;
procedure arrive(area, mom); value area, mom; integer area, mom;
begin
  areaMom(area) := mom;
  address(memory[mom]) := area;
  presentBit(memory[mom]) := 1
end arrive;

comment Read a segment or an overlaid row. Another task may want the same one, so look at the mom again once the unit is
        ours;
procedure readIn(mom, unit, kind); value mom, unit, kind; integer mom, unit, kind;
begin
  integer size, place, area; Boolean noRoom;
  claimUnit(unit);
  if presentBit(memory[mom]) = 0 then
  begin
    size := extent(memory[mom]); place := address(memory[mom]);
    area := allocate(size, arrivingArea, nobody);
    noRoom := area = 0;
    if noRoom then
    else if kind = codeArea then
    begin
      readDisk(unit, area, size, place * segmentAlignment);
      areaHome(area) := place; areaKind(area) := codeArea;
      arrive(area, mom)
    end
    else
    begin
      arrivingSector := place;
      readDisk(unit, area, size, place * sectorWords);
      if arrivingSector = 0 then free(area)
      else
      begin
        returnSectors(place, sectorsFor(size));
        areaKind(area) := rowArea;
        arrive(area, mom)
      end
    end
  end;
  releaseUnit(unit);
  if noRoom then memoryShortage(size)
end readIn;
