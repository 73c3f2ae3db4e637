% Arrays. Declaring one makes only a small record. Its rows come when they are first touched.
%
% The record is the link word of something owned, then the heading that programs see, then a pattern for each dimension:
%
%     heading[0]        the mom of the first dimension's row
%     heading[k]        the lower bound of dimension k
%     pattern k         what each mom of dimension k is before it is touched
%
% In every dimension but the last a row is a dope vector, whose elements are moms. Dope vectors are read-only, and an
% absent one has the address of the pattern with which to fill it.

% The kinds of array that the compiler asks for, and the element size that a descriptor of each has.
define realKind = 0 #, integerKind = 1 #, doubleKind = 3 #,
       sizeOfKind(kind) = (if kind = integerKind then integersSize else if kind = doubleKind then doublesSize
                           else wordsSize) #,
       kindOfSize(size) = (if size = integersSize then integerKind else if size = doublesSize then doubleKind
                           else realKind) #;

define mostDimensions = 16 #,
       elementsOf(row) = (if elementSize(row) = doublesSize then extent(row) div 2 else extent(row)) #,
       dimensionsOf(heading) = (extent(heading) - 1) #,
       pattern(heading, k) = (address(heading) + dimensionsOf(heading) + k) #,
       isDopeVector(d) = (readOnlyBit(d) = 1) #,
       longestUnpagedRow = memorySize div 16 #;

comment The heading of a new array, which belongs to the calling block. Its bounds are to be set next, in order;
control word procedure newarray(kind, dimensions); value kind, dimensions; integer kind, dimensions;
  newarray := arrayOfCaller(kind, dimensions);

comment A new array that belongs to the caller of our caller;
control word procedure arrayOfCaller(kind, dimensions); value kind, dimensions; integer kind, dimensions;
begin
  integer record; word heading;
  if dimensions > mostDimensions then failNoting("out of memory", "An array has at most 16 dimensions.");
  record := obtain(2 + 2 * dimensions);
  heading := rowAt(record + 1, 1 + dimensions);
  readOnlyBit(heading) := 1;
  memory[record + 1] := 0;
  memory[pattern(heading, dimensions)] := sizeOfKind(kind);
  acquire(record, ownedArray, callerOf(callerOf(ownFrame)) - stackBase);
  arrayOfCaller := heading
end arrayOfCaller;

comment A heading that belongs to the calling block, and has no rows of its own. A deck passes part of an array in one;
control word procedure newheading(dimensions); value dimensions; integer dimensions;
begin
  integer record; word heading;
  record := obtain(2 + dimensions);
  fillWords(record + 1, 1 + dimensions, 0);
  heading := rowAt(record + 1, 1 + dimensions);
  readOnlyBit(heading) := 1;
  acquire(record, ownedHeading, callerOf(ownFrame) - stackBase);
  newheading := heading
end newheading;

comment Set the bounds of one dimension. With reversed bounds it has no elements;
control procedure setbounds(heading, k, low, high); value heading, k, low, high; word heading; integer k, low, high;
begin
  real count; word mom;
  makeWhole(low); makeWhole(high);
  count := high - low + 1;
  if k = dimensionsOf(heading) then
  begin
    if memory[pattern(heading, k)] = doublesSize then count := 2 * count
  end;
  if count > longestRow then
    failNoting("out of memory", "A row has at most 1,048,575 elements, or half as many doubles.");
  if count > 0 then extent(mom) := count;
  if k < dimensionsOf(heading) then
  begin
    readOnlyBit(mom) := 1; address(mom) := pattern(heading, k + 1)
  end
  else
  begin
    elementSize(mom) := memory[pattern(heading, k)];
    if count > longestUnpagedRow then pagedBit(mom) := 1
  end;
  memory[address(heading) + k] := low;
  memory[pattern(heading, k)] := mom := STAG(mom, descriptorTag);
  if k = 1 then memory[address(heading)] := mom
  else if k = dimensionsOf(heading) then requireRoom(heading)
end setbounds;

comment Refuse an array at once if it could never be filled;
procedure requireRoom(heading); value heading; word heading;
begin
  integer k; real elements;
  elements := 1;
  for k := 1 step 1 until dimensionsOf(heading) do
    if elements < 1e30 or extent(memory[pattern(heading, k)]) = 0 then
      elements := elements * extent(memory[pattern(heading, k)]);
  if elements > memorySize + sectorCount * sectorWords then
    failNoting("out of memory", "This array is larger than memory and the overlay disk together.")
end requireRoom;

comment A new array of the same type and bounds as another, which has just been declared;
word procedure likearray(other); value other; word other;
begin
  word heading; integer size;
  size := elementSize(memory[pattern(other, dimensionsOf(other))]);
  heading := arrayOfCaller(kindOfSize(size), dimensionsOf(other));
  copyBounds(heading, other);
  likearray := heading
end likearray;

comment An array called by value. It is not copied in control state, since rounding an element may overflow;
word procedure copyarray(other, kind); value other, kind; word other; integer kind;
begin
  word heading, rows;
  rows := NXLN(0, other);                       % which faults unless it is a heading
  heading := arrayOfCaller(kind, dimensionsOf(other));
  copyBounds(heading, other);
  copyRows(NXLN(0, heading), rows, dimensionsOf(other));
  copyarray := heading
end copyarray;

comment Give a new array the bounds of another, which may be only a part of a larger one;
procedure copyBounds(heading, other); value heading, other; word heading, other;
begin
  integer k; word row;
  row := other;
  for k := 1 step 1 until dimensionsOf(other) do
  begin
    if extent(row) > 0 then row := NXLN(0, row);
    setbounds(heading, k, other[k], other[k] + (elementsOf(row) - 1))
  end
end copyBounds;

comment Copy the elements under one row to those under another, converting each as an assignment would;
procedure copyRows(destination, source, dimensions); value destination, source, dimensions;
  word destination, source; integer dimensions;
begin
  integer i;
  for i := 0 step 1 until elementsOf(source) - 1 do
    if dimensions = 1 then STOD(LOAD(INDX(i, source)), INDX(i, destination))      % one word, or a double's two
    else copyRows(NXLN(i, destination), NXLN(i, source), dimensions - 1)
end copyRows;

comment Free all that a mom leads to, in memory and on disk;
procedure freeRows(mom, owner); value mom, owner; word mom; integer owner;
begin
  integer i;
  if isDopeVector(mom) or pagedBit(mom) = 1 then
  begin
    if presentBit(mom) = 1 then
    begin
      for i := (if isDopeVector(mom) then extent(mom) else pagesOf(mom)) - 1 step -1 until 0 do
      begin
        if address(memory[address(mom) + i]) != neverTouched then freeRows(memory[address(mom) + i], owner);
        noteProgress
      end;
      free(address(mom))
    end
  end
  else if address(mom) != neverTouched then
  begin
    if presentBit(mom) = 1 then free(address(mom))
    else
    begin
      returnSectors(address(mom), sectorsFor(extent(mom)));
      if address(mom) = arrivingSector then arrivingSector := 0
    end;
    rowWords[owner] := rowWords[owner] - extent(mom)
  end
end freeRows;
