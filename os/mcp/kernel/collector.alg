% The garbage collector. It marks what a job's stacks can reach, and then sweeps the rest of its heap into holes.
%
% It knows nothing of any language or machine. Tags tell which words lead to records, so it never takes a number for a
% reference. Its work is in proportion to the stacks and the heap.
%
% It runs in control state, but answers interrupts as it goes, and lets other jobs have their turns. Only the job whose
% heap it is must stand still: the scheduler sets its tasks aside, and the undertaker waits to bury them. Whoever is
% collecting holds a unit, so that there is only one, and so that it is not ended half way.

define collectorUnit = 14 #,                    % no device has this number
       longestStep = 256 #,                     % words that are looked at in one go
       stepsBetweenPauses = 32 #;

comment The job whose heap is being collected, or nobody;
integer collectedJob;

comment The records that have been marked and not yet looked into, linked through their headers;
integer toScan;

comment The steps that may be taken before the next pause;
integer stepsLeft;

comment How many collections there have been since halt/load;
real collectionsMade;

define mustStandStill(t) =
         (if collectedJob = nobody then false else job[t] = collectedJob and t != unitUser[collectorUnit]) #,
       countStep = if stepsLeft = 0 then pause else stepsLeft := stepsLeft - 1 #;

comment Collect a job's heap. If there is then a hole of the wanted size, it comes first. This may sleep;
control procedure collectHeap(j, wanted); value j, wanted; integer j, wanted;
begin
  integer heap, roots;
  claimUnit(collectorUnit);
  heap := heapOf[j];
  if heap != 0 then
  begin
    collectedJob := j;
    wordsAllocated := wordsAllocated + wordsSinceCollection(heap);
    roots := markRoots(j);
    markReachable;
    sweep(heap, wanted);

    comment The heap grows by some times what is in use, so that allocation pays for the next collection's work;
    allowance(heap) := 3 * (survivors(heap) + roots);
    if allowance(heap) < heapSize(heap) + survivors(heap) div 2 then
      allowance(heap) := heapSize(heap) + survivors(heap) div 2;
    allowance(heap) := allowance(heap) + leastGrowth;
    collectedJob := nobody
  end;
  collectionsMade := collectionsMade + 1;
  releaseUnit(collectorUnit)
end collectHeap;

comment Do what an interrupt would, if one is waiting;
procedure pause;
begin
  integer unit;
  stepsLeft := stepsBetweenPauses;
  noteProgress;
  for unit := SCNI(interruptPort) while unit != 0 do serveUnit(unit);
  if preemptionDue then preempt
end pause;

comment Mark the records that some words lead to;
procedure markFrom(first, count); value first, count; integer first, count;
begin
  while count > longestStep do
  begin
    count := count - longestStep;
    toScan := MARK(toScan, first + count, longestStep);
    countStep
  end;
  toScan := MARK(toScan, first, count)
end markFrom;

comment Mark what a job's stacks lead to, and give how many words they have;
integer procedure markRoots(j); value j; integer j;
begin
  integer t, words;
  markFrom(heapOf[j] + firstRoot, heapHeadWords - firstRoot);
  for t := j, nextInJob(t) while t != nobody do
  begin
    markFrom(address(stackVector[t]) + 1, wordsInUse(t) - 1);
    words := words + wordsInUse(t)
  end;
  markRoots := words
end markRoots;

comment Mark all that the marked records lead to. SCAN takes the small ones, and stops now and then, or at a large one;
procedure markReachable;
begin
  integer record; word header;
  for record := SCAN(toScan) while record != 0 do
  begin
    header := LODT(record - 1);
    toScan := address(header);
    if recordKind(header) != charactersRecord then markFrom(record, extent(header) - 1);
    countStep
  end;
  toScan := 0
end markReachable;

comment Unmark the records that have been marked, and make holes of what lies between them. Free the chunks that have none;
procedure sweep(heap, wanted); value heap, wanted; integer heap, wanted;
begin
  integer chunk, after, kept;
  after := firstChunk(heap);
  firstChunk(heap) := firstHole(heap) := survivors(heap) := 0;
  for chunk := after while chunk != 0 do
  begin
    after := nextChunk(chunk);
    kept := SWEP(heap, 0, chunk + 1, chunk + 1 + chunkLength(chunk));
    if kept = 0 then
    begin
      firstHole(heap) := address(memory[chunk + 1]);
      freeChunk(heap, chunk)
    end
    else
    begin
      nextChunk(chunk) := firstChunk(heap); firstChunk(heap) := chunk;
      survivors(heap) := survivors(heap) + kept
    end;
    pause
  end;
  bringForward(heap, wanted)
end sweep;

comment If any hole has so many words, let it be the first;
procedure bringForward(heap, wanted); value heap, wanted; integer heap, wanted;
  if not hasHole(heap, wanted) and firstHole(heap) != 0 then
  begin
    integer before, hole;
    before := firstHole(heap);
    for hole := address(memory[before]) while (if hole = 0 then false else extent(memory[hole]) < wanted) do
    begin
      before := hole;
      countStep
    end;
    if hole != 0 then
    begin
      address(memory[before]) := address(memory[hole]);
      address(memory[hole]) := firstHole(heap); firstHole(heap) := hole
    end
  end bringForward;

comment Memory is short. Collect every heap, and say whether that freed anything;
Boolean procedure garbageFreed;
  if chunkWords > 0 then
  begin
    integer j, before;
    for j := firstUserTask step 1 until lastTask do
      if isJob(j) and heapOf[j] != 0 then
      begin
        before := heapSize(heapOf[j]);
        collectHeap(j, 0);
        if (if heapOf[j] = 0 then true else heapSize(heapOf[j]) < before) then garbageFreed := true
      end
  end garbageFreed;
