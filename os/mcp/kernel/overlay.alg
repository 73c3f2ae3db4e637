% Making room in memory. The search goes round and round the areas like the hand of a clock, and clears a stretch of them
% at a time: code is dropped, since its pack still has it, and rows are written to the overlay disk.
%
% Stacks may hold present copies of a row's descriptor, and all must be made absent before anyone runs again. So this
% waits for the disk without sleeping. One search of the stacks serves a whole stretch, which is why stretches are long.

comment The area at which the next search for something to overlay starts;
integer overlayHand;

comment Whether the last attempt found the overlay disk full;
Boolean overlayDiskFull;

comment How many rows have been written out;
integer overlays;

define leastStretchCleared = memorySize div 16 #,
       isMovable(area) = (areaKind(area) = freeArea or areaKind(area) >= rowArea) #;

comment Clear a stretch of memory of at least this size. False if there is none, or nothing in it could be overlaid;
Boolean procedure madeRoom(size); value size; integer size;
begin
  integer start, finish, passed;
  overlayDiskFull := false;
  finish := overlayHand;
  while passed < 2 * memorySize do
  begin
    start := finish;
    while isMovable(finish) and (finish - start < size + linkWords or finish - start < leastStretchCleared) do
      finish := areaAfter(finish);
    if (if finish - start < size + linkWords then false else overlayRange(start, finish)) then
    begin
      madeRoom := true;
      passed := 2 * memorySize                  % which ends the search
    end
    else if finish = lastArea then
    begin
      finish := firstArea;
      passed := passed + (lastArea - start) + linkWords
    end
    else
    begin
      if finish = start then finish := areaAfter(finish);
      passed := passed + (finish - start)
    end
  end
end madeRoom;

comment Overlay the areas from start up to finish, and say whether there were any;
Boolean procedure overlayRange(start, finish); value start, finish; integer start, finish;
begin
  integer area, after; Boolean any;
  area := start;
  while area < finish do
  begin
    if areaKind(area) = codeArea then leave(area, areaHome(area))
    else if areaKind(area) = rowArea then writeOut(area);
    any := any or areaKind(area) = leavingArea;
    area := areaAfter(area)
  end;
  if any then
  begin
    makeCopiesAbsent(start, finish);
    overlayHand := finish;
    area := start;
    while area < finish do
    begin
      after := areaAfter(area);
      if areaKind(after) = freeArea then after := areaAfter(after);    % which is about to be joined to this one
      if areaKind(area) = leavingArea then free(area);
      area := after
    end
  end;
  overlayRange := any
end overlayRange;

comment Write a row to the overlay disk. If that is full, the row stays;
procedure writeOut(area); value area; integer area;
begin
  integer words, sector;
  words := extent(memory[areaMom(area)]);
  sector := takeSectors(sectorsFor(words));
  if sector = 0 then overlayDiskFull := true
  else
  begin
    while isBusy(overlayDisk) do ;              % some sleeping task's read, whose interrupt will still wake it
    startTransfer(overlayDisk, writeCommand, area, words, sector * sectorWords);
    while isBusy(overlayDisk) do ;
    leave(area, sector);
    overlays := overlays + 1
  end
end writeOut;

comment Make an area's mom absent, with the place on disk where its contents are;
procedure leave(area, place); value area, place; integer area, place;
begin
  presentBit(memory[areaMom(area)]) := 0;
  address(memory[areaMom(area)]) := place;
  areaKind(area) := leavingArea
end leave;

comment Search every stack for present copies of what is leaving, and point them at their moms. Tags make this possible:
        nothing but a descriptor can look like one;
procedure makeCopiesAbsent(start, finish); value start, finish; integer start, finish;
begin
  integer t, base, i, area; word copy, mask;
  presentBit(copy) := 1; copyBit(copy) := 1;
  mask := STAG(copy, everyBit); copy := STAG(copy, descriptorTag);
  for t := undertakerTask step 1 until lastTask do
    if presentBit(stackVector[t]) = 1 then
    begin
      base := address(stackVector[t]);
      i := wordsInUse(t);
      for i := SRCH(copy, mask, rowAt(base, i)) while i >= 0 do
      begin
        area := address(memory[base + i]);
        if (if area >= start and area < finish then areaKind(area) = leavingArea else false) then
        begin
          presentBit(memory[base + i]) := 0;
          address(memory[base + i]) := areaMom(area)
        end
      end
    end
end makeCopiesAbsent;
