% Pointers into rows. A pointer is an absent copy whose index counts characters, so it leads to its row's mom for as
% long as it lasts, and overlay need not know of it. The danger is that it outlasts the mom.

comment A pointer to the first character of an element. As for INDX, the index and the row come in either order, and
        the row may come as a reference;
control word procedure pointerto(index, row); value index, row; word index, row;
begin
  word other;
  if RTAG(row) = operandTag then
  begin
    other := row; row := index; index := other
  end;
  if RTAG(row) = referenceTag then row := LOAD(row);
  if RTAG(row) != descriptorTag or isDopeVector(row) or elementSize(row) = doublesSize then
    failNoting("invalid operand", "A pointer leads into one row of a real, integer or Boolean array.");
  if isOnHeap(row) then failNoting("invalid operand", "A pointer cannot lead into an array of a retained procedure.");
  if index < 0 or index >= extent(row) or index > longestRow div 6 then fail("invalid index");
  if presentBit(row) = 1 then address(row) := areaMom(address(row));
  presentBit(row) := pagedBit(row) := 0;
  indexedBit(row) := 1; elementSize(row) := pointerSize; extent(row) := 6 * integer(index);
  pointersBit(job[running]) := 1;
  pointerto := row
end pointerto;

comment The array whose first mom is at this address is about to be freed. Make every pointer into it point nowhere;
procedure cancelPointers(mom, owner); value mom, owner; integer mom, owner;
begin
  integer t;
  markMoms(mom);
  for t := owner, nextInJob(t) while t != nobody do cancelInStack(t)
end cancelPointers;

comment Mark the moms of the array's last dimension by setting their copy bits, which are otherwise never set in a mom;
procedure markMoms(mom); value mom; integer mom;
begin
  integer i;
  noteProgress;
  if not isDopeVector(memory[mom]) then copyBit(memory[mom]) := 1
  else if presentBit(memory[mom]) = 1 then
    for i := extent(memory[mom]) - 1 step -1 until 0 do markMoms(address(memory[mom]) + i)
end markMoms;

comment A pointer that is not indexed points nowhere;
procedure cancelInStack(t); value t; integer t;
begin
  integer base, i; word wanted, mask;
  indexedBit(wanted) := indexedBit(mask) := 1;
  elementSize(wanted) := pointerSize; elementSize(mask) := everyBit;
  if presentBit(stackVector[t]) = 1 then
  begin
    base := address(stackVector[t]);
    i := wordsInUse(t);
    for i := SRCH(STAG(wanted, descriptorTag), STAG(mask, everyBit), rowAt(base, i)) while i >= 0 do
      if copyBit(memory[address(memory[base + i])]) = 1 then indexedBit(memory[base + i]) := 0
  end
end cancelInStack;
