% Main memory.
%
% Above the MCP, memory is a sequence of areas. An area goes by the address of its first word, and two link words lie
% before that. The first has the sizes of this area and the one before, so a freed area can be joined to both its
% neighbours. Its tag is odd, which stops any word transfer that runs off the end of a row.

define linkWords = 2 #,
       areaKind(area) = memory[area - 2].[47:3] #,
       areaSize(area) = memory[area - 2].[39:20] #,
       sizeBefore(area) = memory[area - 2].[19:20] #,
       areaAfter(area) = (area + areaSize(area) + linkWords) #;

define freeArea = 0 #,
       saveArea = 1 #,                          % stays where it is: stacks, and whatever holds a mom
       arrivingArea = 2 #,                      % a unit is filling it
       leavingArea = 3 #,                       % it has been overlaid, but copies may still point here
       rowArea = 4 #, codeArea = 5 #;           % these two may be overlaid

% The second link word of an area in use, and of a free one.
define areaOwner(area) = memory[area - 1].[47:8] #,
       areaHome(area) = memory[area - 1].[39:20] #,                 % where code is on its pack
       areaMom(area) = memory[area - 1].[19:20] #,
       nextFree(area) = memory[area - 1].[39:20] #,
       previousFree(area) = memory[area - 1].[19:20] #;

comment The words of memory that the machine has;
integer memorySize;

comment The first area, and the empty save area that ends memory;
integer firstArea, lastArea;

comment The words in free areas, with their link words;
integer freeWords;

comment Free areas, in a list for each number of bits in their size;
integer array firstFree[0:20];

comment Bit n is set while list n has an area;
integer listsInUse;

comment The words of save areas that each job has;
integer array savedWords[0:lastTask];

comment The words that save areas may still take. The rest of memory must hold a row and some code at the same time, or
        an operator that needs both would overlay each to bring in the other, for ever;
integer saveRoom;
define roomForCode = 1024 #;

comment Space for an array of this block. The compiler calls this before the block's first statement, so the first call
        finds nothing set up. The arrays follow the segment table. Its length and the task table's depend on the
        size of memory;
word procedure savearray(length); value length; integer length;
begin
  if memorySize = 0 then
  begin
    memorySize := SCNI(memorySizePort);
    memory := rowAt(0, if memorySize > longestRow then longestRow else memorySize);
    sizeTaskTable;
    openSegmentTable;
    firstArea := segmentTable + segmentSlots + linkWords
  end;
  savearray := rowAt(firstArea - linkWords, length);
  firstArea := firstArea + length
end savearray;

comment Make one free area of all the memory that is left, between two that can never be freed;
procedure openMemory;
begin
  lastArea := extent(memory);
  setLinks(firstArea, saveArea, 0, 0);
  setLinks(lastArea, saveArea, 0, 0);
  overlayHand := firstArea;
  saveRoom := lastArea - firstArea - longestUnpagedRow - roomForCode;
  addFree(firstArea + linkWords, lastArea - firstArea - 2 * linkWords, 0)
end openMemory;

comment Write an area's two link words, given its size and that of the area before it;
procedure setLinks(area, kind, size, before); value area, kind, size, before; integer area, kind, size, before;
begin
  word links;
  links := before; links.[39:20] := size; links.[47:3] := kind;
  memory[area - 2] := STAG(links, controlTag);
  memory[area - 1] := 0
end setLinks;

comment Make a free area, whose neighbours are not free;
procedure addFree(area, size, before); value area, size, before; integer area, size, before;
begin
  integer list, second;
  setLinks(area, freeArea, size, before);
  sizeBefore(area + size + linkWords) := size;
  list := LOG2(size);
  second := firstFree[list];
  nextFree(area) := second;
  if second != 0 then previousFree(second) := area else listsInUse := DBST(listsInUse, list);
  firstFree[list] := area;
  freeWords := freeWords + size + linkWords
end addFree;

comment Take a free area off its list, and give its size;
integer procedure removeFree(area); value area; integer area;
begin
  integer size, before, after;
  removeFree := size := areaSize(area);
  before := previousFree(area); after := nextFree(area);
  if after != 0 then previousFree(after) := before;
  if before != 0 then nextFree(before) := after
  else
  begin
    firstFree[LOG2(size)] := after;
    if after = 0 then listsInUse := DBRS(listsInUse, LOG2(size))
  end;
  freeWords := freeWords - size - linkWords
end removeFree;

comment A free area of at least this size, or 0. Any area of a later list will do, so a search is the last resort;
integer procedure findFree(size); value size; integer size;
begin
  integer list, area, later;
  list := LOG2(size);
  area := firstFree[list];
  if (if area = 0 then true else areaSize(area) < size) then
  begin
    comment Take the bits of the later lists, and then the lowest of them that is set;
    later := DISO(listsInUse, 47, 47 - list);
    if later != 0 then area := firstFree[list + LOG2(LAND(later, LNOT(later - 1)))]
    else while (if area = 0 then false else areaSize(area) < size) do area := nextFree(area)
  end;
  findFree := area
end findFree;

comment An area of at least this size, or 0 if overlaying cannot make room. It never sleeps. Save areas are cut from the
        low end of a free area and others from the high end, so that what can be overlaid tends to lie together;
integer procedure allocate(size, kind, owner); value size, kind, owner; integer size, kind, owner;
begin
  integer area, spare, before;
  if kind = saveArea and size > saveRoom then overlayDiskFull := false      % so that memoryShortage blames save areas
  else
  begin
    area := findFree(size);
    while (if area = 0 then madeRoom(size) else false) do area := findFree(size)
  end;
  if area != 0 then
  begin
    before := sizeBefore(area);
    spare := removeFree(area) - size - linkWords;
    if spare <= 0 then size := size + spare + linkWords
    else if kind = saveArea then addFree(area + size + linkWords, spare, size)
    else
    begin
      addFree(area, spare, before);
      area := area + spare + linkWords; before := spare;
      sizeBefore(area + size + linkWords) := size
    end;
    setLinks(area, kind, size, before);
    if kind = saveArea then
    begin
      areaOwner(area) := owner;
      savedWords[owner] := savedWords[owner] + size;
      saveRoom := saveRoom - size - linkWords
    end
  end;
  allocate := area
end allocate;

comment Free an area, and join it to its free neighbours. The next search for something to overlay must not start
        inside the result;
procedure free(area); value area; integer area;
begin
  integer size, after, before;
  size := areaSize(area);
  if areaKind(area) = saveArea then
  begin
    savedWords[areaOwner(area)] := savedWords[areaOwner(area)] - size;
    saveRoom := saveRoom + size + linkWords
  end;
  after := area + size + linkWords;
  before := area - sizeBefore(area) - linkWords;
  if areaKind(after) = freeArea then size := size + linkWords + removeFree(after);
  if areaKind(before) = freeArea then
  begin
    size := size + linkWords + removeFree(before);
    area := before
  end;
  addFree(area, size, sizeBefore(area));
  if overlayHand > area and overlayHand <= area + size then overlayHand := area
end free;
