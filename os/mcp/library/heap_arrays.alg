% Arrays on the heap. To the code that subscripts one it looks like any other: kernel/arrays.alg has the layout. But its
% heading and each of its rows is a record, all are made at once, and they last as long as anything can reach them.

comment A row of zeros. A long one is cleared here, where interrupts are taken, and hidden from the collector until it is;
word procedure newRow(words); value words; integer words;
  if words <= longestStep then newRow := ALOC(rowRecord, words)
  else
  begin
    word row;
    newRow := row := ALOC(charactersRecord, words);
    fillRow(row, 0, 0);
    recordKind(memory[address(row) - 1]) := rowRecord
  end newRow;

comment Put one word in every element from this one on. A word transfer runs upward, so each is copied from the last;
procedure fillRow(row, first, filling); value row, first, filling; word row, filling; integer first;
begin
  row[first] := filling;
  if extent(row) > first + 1 then TWOD(name(row[first + 1]), name(row[first]), extent(row) - first - 1)
end fillRow;

comment The heading of a new array. Its bounds are to be set next, and then its rows made;
word procedure newheaparray(kind, dimensions); value kind, dimensions; integer kind, dimensions;
begin
  word heading;
  heading := newRow(1 + 2 * dimensions);
  heading[2 * dimensions] := sizeOfKind(kind);
  extent(heading) := 1 + dimensions; readOnlyBit(heading) := 1;
  newheaparray := heading
end newheaparray;

procedure makerows(heading); value heading; word heading;
  memory[address(heading)] := rowsFor(heading, 1);

comment All the rows from one dimension down;
word procedure rowsFor(heading, k); value heading, k; word heading; integer k;
begin
  integer i; word row, shape;
  shape := memory[pattern(heading, k)];
  row := newRow(extent(shape));
  if k < dimensionsOf(heading) then
    for i := 0 step 1 until extent(row) - 1 do row[i] := rowsFor(heading, k + 1);
  readOnlyBit(row) := readOnlyBit(shape); elementSize(row) := elementSize(shape);
  rowsFor := row
end rowsFor;

comment A new array of the same type and bounds as another on the heap;
word procedure likeheaparray(other); value other; word other;
begin
  integer i; word heading;
  heading := newheaparray(realKind, dimensionsOf(other));
  for i := 1 step 1 until 2 * dimensionsOf(other) do memory[address(heading) + i] := memory[address(other) + i];
  makerows(heading);
  likeheaparray := heading
end likeheaparray;

comment An array that is called by value;
word procedure copyheaparray(other); value other; word other;
begin
  word heading;

  procedure copy(destination, source); value destination, source; word destination, source;
  begin
    integer i;
    if not isDopeVector(source) then
    begin
      if extent(source) > 0 then TWOD(destination, source, extent(source))
    end
    else for i := 0 step 1 until extent(source) - 1 do copy(destination[i], source[i])
  end copy;

  NXLN(0, other);                               % which faults if the array has not been made yet
  copyheaparray := heading := likeheaparray(other);
  copy(heading[0], other[0])
end copyheaparray;

integer procedure lowerboundof(heading, k); value heading, k; word heading; integer k;
  if k < 1 then fail("invalid index") else lowerboundof := NXLV(k, heading);

integer procedure upperboundof(heading, k); value heading, k; word heading; integer k;
  upperboundof := lowerboundof(heading, k) + elementsOf(memory[pattern(heading, k)]) - 1;
