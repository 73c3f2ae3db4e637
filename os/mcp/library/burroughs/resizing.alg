% RESIZE. The new row is made as an array of its own, and then changes places with the old one, in kernel/resizing.alg.

procedure resizerow(row, count, retains); value row, count, retains; word row; integer count; Boolean retains;
begin
  integer size, i; word spare, fresh;
  if isDopeVector(row) or isOnHeap(row) then failNoting("invalid operand", "Only a row of elements can be resized.");
  if count < 0 then failNoting("invalid index", "A row cannot have fewer than no elements.");
  size := sizeInMom(row);
  spare := newarray(kindOfSize(size), 1);
  setbounds(spare, 1, 0, count - 1);
  if retains then
  begin
    fresh := NXLN(0, spare);
    elementSize(fresh) := elementSize(row) := wordsSize;
    for i := smaller(extent(fresh), extent(row)) - 1 step -1 until 0 do fresh[i] := row[i]
  end;
  exchangeRows(row, address(spare))
end resizerow;

comment DEALLOCATE;
procedure emptyrow(row); value row; word row;
  resizerow(row, elementsOf(row), false);
