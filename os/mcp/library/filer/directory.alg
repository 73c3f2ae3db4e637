% The directory. The filer keeps a copy of all of it, with a hash table of the names.
%
% Entries are numbered through the directory's blocks, and the first of each block only leads to the next block. After
% the last that there can be comes an entry for each open file, so that any two names are compared in the same way.

real array directory[0:directoryBlocks + 1, 0:blockWords - 1];
define field(e, k) = directory[(e) div blockEntries, (e) mod blockEntries * entryWords + k] #,
       lengthField = 8 #, dateField = 9 #, mapField = 10 #, numbersField = 11 #,
       lengthAt(e) = field(e, lengthField).[31:32] #, numbersAt(e) = field(e, numbersField).[23:24] #,
       isVacant(e) = SAME(field(e, 0), 0) #,
       entryOfSlot(s) = (directoryBlocks * blockEntries + s) #;

comment Where each block of the directory is, and how many there are;
integer array directoryBlock[0:directoryBlocks - 1];
integer directoryLength;

comment Entries are chained by the hash of their names, and the vacant ones together. Entry 0 ends a chain;
integer array bucket[0:buckets - 1], chain[0:directoryBlocks - 1, 0:blockEntries - 1];
define after(e) = chain[(e) div blockEntries, (e) mod blockEntries] #;
integer vacancy;

comment The entries in order of name, if that has not changed since they were sorted;
integer array ranking[1:mostFiles];
Boolean ranked;

comment Six characters of a name, in lower case: bit 5 is set in each that has bit 6 and not bit 7;
word procedure lowerCased(e, k); value e, k; integer e, k;
begin
  word w;
  w := field(e, k);
  lowerCased := LOR(w, LAND(LAND(w.[47:47], LNOT(w.[47:46])), 4"202020202020"))
end lowerCased;

comment Less than zero if the first name comes before the second, and zero if they are the same;
integer procedure compared(e, other); value e, other; integer e, other;
begin
  integer k; word a, b;
  do
  begin
    a := lowerCased(e, k); b := lowerCased(other, k); k := k + 1
  end
  until k = nameWords or not SAME(a, b) or SAME(a, 0);
  compared := if a.[47:24] != b.[47:24] then a.[47:24] - b.[47:24] else a.[23:24] - b.[23:24]
end compared;

integer procedure hashOf(e); value e; integer e;
begin
  integer k, hash; word w;
  for w := lowerCased(e, k mod nameWords) while k < nameWords and not SAME(w, 0) do
  begin
    hash := (31 * hash + 7 * w.[47:24] + w.[23:24]) mod buckets;
    k := k + 1
  end;
  hashOf := hash
end hashOf;

comment The entry of the directory that has the same name as this one, or 0;
integer procedure entryNamed(e); value e; integer e;
begin
  integer other;
  other := bucket[hashOf(e)];
  while (if other = 0 then false else compared(e, other) != 0) do other := after(other);
  entryNamed := other
end entryNamed;

comment Put an entry that has been filled in into the hash table;
procedure enter(e); value e; integer e;
begin
  integer hash;
  hash := hashOf(e);
  after(e) := bucket[hash]; bucket[hash] := e;
  filesOnPack := filesOnPack + 1; ranked := false
end enter;

comment Take an entry out of the hash table, and make it vacant. The pack is not yet changed;
procedure strikeOut(e); value e; integer e;
begin
  integer before, k;
  before := bucket[hashOf(e)];
  if before = e then bucket[hashOf(e)] := after(e)
  else
  begin
    while after(before) != e do before := after(before);
    after(before) := after(e)
  end;
  for k := 0 step 1 until entryWords - 1 do field(e, k) := 0;
  vacate(e);
  filesOnPack := filesOnPack - 1; ranked := false
end strikeOut;

procedure vacate(e); value e; integer e;
begin
  after(e) := vacancy; vacancy := e
end vacate;

comment Write the sector that holds an entry. This is the one moment at which what is on the pack changes;
procedure commit(e); value e; integer e;
begin
  integer start;
  start := e mod blockEntries * entryWords div sectorOfPack * sectorOfPack;
  TWOD(name(memory[blockBuffer]), name(directory[e div blockEntries, start]), sectorOfPack);
  transfer(userPack, writeCommand, blockBuffer, sectorOfPack, directoryBlock[e div blockEntries] * blockWords + start)
end commit;

comment Add an empty block to the directory. The caller has taken it off spareBlocks;
procedure lengthenDirectory;
begin
  integer e, first;
  first := directoryLength * blockEntries;
  directoryBlock[directoryLength] := newBlock;
  fillWords(blockBuffer, blockWords, 0);
  store(directoryBlock[directoryLength], blockBuffer);
  field(first - blockEntries, 0) := directoryBlock[directoryLength];
  commit(first - blockEntries);
  directoryLength := directoryLength + 1;
  for e := first + blockEntries - 1 step -1 until first + 1 do vacate(e)
end lengthenDirectory;

comment Visit the blocks of the file with this entry: each block of its map, as number -1, and each of its data, by its
        number in the file. False if the map cannot be read, or a visit gives false;
Boolean procedure visitBlocks(e, visit); value e; integer e; Boolean procedure visit;
begin
  integer count, i, link; Boolean sound;
  count := blocksFor(lengthAt(e), numbersAt(e));
  link := blockIn(field(e, mapField));
  sound := count <= mostFileBlocks;
  while sound and i < count do
  begin
    if i mod mappedBlocks = 0 then
    begin
      sound := if fetched(link, blockBuffer) then visit(link, -1) else false;
      link := blockIn(memory[blockBuffer])
    end;
    if sound then sound := visit(blockIn(memory[blockBuffer + 1 + i mod mappedBlocks]), i);
    i := i + 1
  end;
  visitBlocks := sound
end visitBlocks;

comment Read the directory and every map, and so learn which blocks are free;
procedure mount;
begin
  integer block, e;

  Boolean procedure count(block, i); value block, i; integer block, i;
    count := counted(block);

  do
  begin
    if (if directoryLength < directoryBlocks and counted(block) then fetched(block, blockBuffer) else false) then
    begin
      TWOD(name(directory[directoryLength, 0]), name(memory[blockBuffer]), blockWords);
      directoryBlock[directoryLength] := block;
      directoryLength := directoryLength + 1;
      block := blockIn(memory[blockBuffer])
    end
    else
    begin
      packDamaged := true; block := 0
    end
  end
  until block = 0;

  for e := directoryLength * blockEntries - 1 step -1 until 1 do
    if e mod blockEntries = 0 then
    else if isVacant(e) then vacate(e)
    else if entryNamed(e) != 0 then packDamaged := true
    else
    begin
      enter(e);
      if not visitBlocks(e, count) then packDamaged := true
    end;

  spareBlocks := blockCount - freshBlock;
  for block := freshBlock - 1 step -1 until 1 do if uses[block] = 0 then letGo(block)
end mount;

comment Heapsort the entries by name;
procedure rank;
begin
  integer e, n, i;

  comment Put an entry at place i of the heap, or as far below it as it belongs;
  procedure sift(e, i); value e, i; integer e, i;
  begin
    integer child;
    for child := 2 * i while child <= n do
    begin
      if child < n then
      begin
        if compared(ranking[child], ranking[child + 1]) < 0 then child := child + 1
      end;
      if compared(e, ranking[child]) >= 0 then go to placed;
      ranking[i] := ranking[child]; i := child
    end;
  placed:
    ranking[i] := e
  end sift;

  for i := 0 step 1 until buckets - 1 do
  begin
    e := bucket[i];
    while e != 0 do
    begin
      n := n + 1; ranking[n] := e; e := after(e)
    end
  end;
  for i := n div 2 step -1 until 1 do sift(ranking[i], i);
  while n > 1 do
  begin
    e := ranking[n]; ranking[n] := ranking[1];
    n := n - 1;
    sift(e, 1)
  end;
  ranked := true
end rank;
