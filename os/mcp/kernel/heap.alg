% Retention: environments that outlive their blocks.
%
% A retained procedure builds its frame on the stack as usual, has it copied to the heap, and runs its body one level
% deeper with the copy for a static parent. The reserved stack numbers span memory, so an environment pointer names a
% record simply by its address. Records never move.
%
% A record is a save area: one word of the collector's, and then the frame.

define olderRetained(record) = memory[record].[19:20] #, nextToScan(record) = memory[record].[39:20] #,
       reachedBit(record) = memory[record].[40:1] #;

comment The records of every job, newest first, and the words that they take;
integer newestRetained, heapWords;

comment The heap may grow to this many words before it is collected;
integer heapAllowance;
define leastHeapGrowth = 4096 #;

% Records cannot be overlaid. If they could fill memory, code would be read in and dropped for ever, and nothing fail.
define largestHeap = (2 * (lastArea - firstArea) div 3) #;

comment The mix number of the job that has asked for a collection at each of its allocations, or 0;
integer eagerJob;

comment Since halt/load: the collections, and the words that records have been given;
real collectionsMade, wordsRetained;

comment Dead records of one job, in a list for each size, kept until the next collection for that job to use again;
integer array spareRetained[0:longestSpare];
integer sparesJob;
define longestSpare = 40 #;

comment Copy the caller's frame to the heap. Given a stuffed reference to one of its cells, give that of the copy's;
control word procedure retain(cell); value cell; word cell;
begin
  integer mark, size, record, words;
  mark := ownFrame - df(memory[ownFrame]);      % of the call on its body, which lies just above its cells
  size := df(memory[mark]);
  if heapWords > heapAllowance or mixNumber[job[running]] = eagerJob then
  begin
    collector(job[running]);
    while heapWords > largestHeap - largestHeap div 8 do memoryShortage(size)
  end;
  words := 1 + size;
  if words <= longestSpare and job[running] = sparesJob then record := spareRetained[words];
  if record != 0 then spareRetained[words] := olderRetained(record)
  else
  begin
    record := obtain(words);
    words := areaSize(record);
    memory[record + words - 1] := memory[record + words - 2] := 0   % an area may be a little longer than was asked
  end;
  copyWords(record + 1, mark - size, size);
  df(memory[record + 1]) := 0;
  memory[record + 2] := memory[ownFrame + 1];   % no way back, but it tells a debugger whose frame this is
  memory[record] := newestRetained; newestRetained := record;
  heapWords := heapWords + words + linkWords;
  wordsRetained := wordsRetained + words + linkWords;
  environment(cell) := record + 1;
  retain := cell
end retain;

comment Free the records that no stack can reach. It knows nothing of any language or machine: only static links,
        stuffed references and closures hold environment pointers, and tags tell those from all else. It never sleeps.
        A job that is allocating keeps its dead records as spares. For nobody, all go back to memory;
procedure collector(allocating); value allocating; integer allocating;
begin
  integer toScan, scanned, t, frame, record, before, after, size;

  procedure reach(w); value w; word w;
  begin
    integer record;
    record := environment(w) - 1;
    if record >= firstArea and record < lastArea then
    begin
      if reachedBit(record) = 0 then
      begin
        reachedBit(record) := 1;
        nextToScan(record) := toScan; toScan := record;
        noteProgress
      end
    end
  end reach;

  procedure scan(first, last); value first, last; integer first, last;
  begin
    integer place, tag;
    for place := first step 1 until last do
    begin
      tag := RTAG(memory[place]);
      if tag = referenceTag or tag = closureTag then reach(memory[place])
    end;
    scanned := scanned + (last - first);
    noteProgress
  end scan;

  for t := undertakerTask step 1 until lastTask do
    if presentBit(stackVector[t]) = 1 then
    begin
      frame := if t = running then ownFrame else newestMark(t);
      scan(address(stackVector[t]) + 1, if t = running then frame else address(stackVector[t]) + stackTop(t));
      for frame := frame, frame - df(memory[frame]) while df(memory[frame]) != 0 do reach(memory[frame])
    end;

  for record := toScan while record != 0 do
  begin
    toScan := nextToScan(record);
    reach(memory[record + 1]);
    scan(record + 3, record + areaSize(record) - 1)
  end;

  if sparesJob != nobody then
    for size := 0 step 1 until longestSpare do
      for record := spareRetained[size] while record != 0 do
      begin
        spareRetained[size] := olderRetained(record);
        free(record)
      end;
  sparesJob := allocating;

  after := newestRetained;
  for record := after while record != 0 do
  begin
    after := olderRetained(record);
    if reachedBit(record) = 1 then
    begin
      reachedBit(record) := 0; before := record
    end
    else
    begin
      if before = 0 then newestRetained := after else olderRetained(before) := after;
      noteProgress;
      size := areaSize(record);
      heapWords := heapWords - size - linkWords;
      if size > longestSpare or areaOwner(record) != allocating then free(record)
      else
      begin
        memory[record] := spareRetained[size]; spareRetained[size] := record
      end
    end
  end;

  heapAllowance := heapWords + scanned + leastHeapGrowth;           % so allocation pays for the next one's work
  if heapAllowance > largestHeap then heapAllowance := largestHeap;
  collectionsMade := collectionsMade + 1
end collector;

comment Collect, if there is a heap at all, and say whether that freed anything;
Boolean procedure garbageFreed;
  if heapWords > 0 or sparesJob != nobody then
  begin
    integer before;
    before := freeWords;
    collector(nobody);
    garbageFreed := freeWords > before
  end garbageFreed;
