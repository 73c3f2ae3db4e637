% The heap: where frames, arrays and texts lie that outlive the calls that made them.
%
% Each job has its own. It is made of chunks, which are save areas, and a chunk is one word and then records from end to
% end. Microcode takes each new record from a list of holes, and interrupts only when that runs out. Then the heap is
% given another chunk, or collector.alg finds new holes. Records never move.
%
% The stack numbers below the tasks' span memory, so an environment pointer names a record simply by its address.

% The word before a record. Its length counts that word too.
define headerTag = stepIndexTag #, recordKind(h) = h.recordKindBits #,
       isOnHeap(row) = (if presentBit(row) = 0 then false else RTAG(memory[address(row) - 1]) = headerTag) #;

% The first word of a chunk.
define nextChunk(chunk) = address(memory[chunk]) #, chunkLength(chunk) = extent(memory[chunk]) #,
       usualChunk = (memorySize div 256 + 128) #;

% What is known of a job's heap. The microcode reads the first word, and those from firstRoot on are roots for the collector.
define firstHole(heap) = memory[heap] #, firstChunk(heap) = memory[heap + 1] #,
       heapSize(heap) = memory[heap + 2] #,                         % the words in its chunks
       allowance(heap) = memory[heap + 3] #,                        % how large it may grow before it is collected
       survivors(heap) = memory[heap + 4] #,                        % the words that the last collection kept
       eagerness(heap) = memory[heap + 5] #,                        % 1 to collect before every allocation
       isEager(heap) = (eagerness(heap) = 1) #,
       handlerTable(heap) = memory[heap + 6] #, unfinishedLine(heap) = memory[heap + 7] #,
       timesFull(heap) = memory[heap + 8] #,                        % how many collections in a row have left it full
       firstRoot = 6 #, heapHeadWords = 9 #;

define leastGrowth = memorySize div 32 #;

% Chunks cannot be overlaid. If they could fill memory, code would be read in and dropped for ever, and nothing fail.
define largestHeap = (2 * (lastArea - firstArea) div 3) #;

comment The words in the chunks of all jobs;
integer chunkWords;

comment The words that had been given to records by the last collection of each heap, or by its end;
real wordsAllocated;

comment The running job's heap, which is made if it has none. This may sleep;
control integer procedure ownHeap;
begin
  integer heap, t;
  if heapOf[running] = 0 then
  begin
    heap := obtain(heapHeadWords);
    if heapOf[running] != 0 then free(heap)
    else
    begin
      fillWords(heap, heapHeadWords, 0);
      allowance(heap) := leastGrowth;
      for t := job[running], nextInJob(t) while t != nobody do heapOf[t] := heap
    end
  end;
  ownHeap := heapOf[running]
end ownHeap;

comment An operator has found no hole of this many words. It runs again when we return, and interrupts again if need be;
procedure refillHeap(words); value words; integer words;
begin
  integer heap, size; Boolean collected, mayCatch;
  heap := ownHeap;
  size := if words > usualChunk then words else usualChunk;
  collected := isEager(heap) or heapSize(heap) + size > allowance(heap) or chunkWords + size > largestHeap;
  if collected then collectHeap(job[running], words);

  if collected then timesFull(heap) := if isNearlyFull(heap, 0) then timesFull(heap) + 1 else 0;

  comment The first time that the heap is nearly full, a program that has handlers gets a fault which it can catch. The
          second time it may use the last eighth of the heap, to deal with that fault. After that it is like any other;
  mayCatch := hasHandlers and 2 * (heapSize(heap) + words) > chunkWords;
  if collected and isNearlyFull(heap, words) and not (mayCatch and timesFull(heap) = 2) then
  begin
    if mayCatch and timesFull(heap) < 2 then fail("out of memory") else memoryShortage(words)
  end
  else if hasHole(heap, words) then             % the collection has found room
  else if chunkWords + size > largestHeap then memoryShortage(size)
  else if gaveWayForSaveArea(size) then         % we have slept, so the operator must try again
  else if addedChunk(heap, size) then
  else if collected then memoryShortage(size)
  else allowance(heap) := 0;                    % so that the next try begins with a collection

  if isEager(heap) and hasHole(heap, words) then leaveOneHole(heap, words)
end refillHeap;

% A heap that is nearly all in use would be collected over and over for the sake of a few words.
define isNearlyFull(heap, words) =
         (chunkWords - heapSize(heap) + survivors(heap) + words > largestHeap - largestHeap div 8) #;

define hasHole(heap, words) = (if firstHole(heap) = 0 then false else extent(memory[firstHole(heap)]) >= words) #;

comment Give a heap a new chunk that is all one hole, if memory has room. This never sleeps;
Boolean procedure addedChunk(heap, size); value heap, size; integer heap, size;
begin
  integer chunk;
  chunk := allocate(1 + size, saveArea, job[running]);
  if chunk != 0 then
  begin
    memory[chunk] := firstChunk(heap); chunkLength(chunk) := size;
    firstChunk(heap) := chunk;
    heapSize(heap) := heapSize(heap) + size; chunkWords := chunkWords + size;
    makeHole(chunk + 1, size, firstHole(heap));
    firstHole(heap) := chunk + 1
  end;
  addedChunk := chunk != 0
end addedChunk;

procedure freeChunk(heap, chunk); value heap, chunk; integer heap, chunk;
begin
  heapSize(heap) := heapSize(heap) - chunkLength(chunk); chunkWords := chunkWords - chunkLength(chunk);
  free(chunk)
end freeChunk;

comment Write the header of a hole: its length, and the address of the next hole or 0;
procedure makeHole(place, words, link); value place, words, link; integer place, words, link;
  memory[place] := STAG(INSR(link, words, 39, 20), headerTag);

comment Leave room for just one record, so that the one after it needs another collection;
procedure leaveOneHole(heap, words); value heap, words; integer heap, words;
begin
  integer hole, spare, before;
  before := wordsOfRecords(heap);
  hole := firstHole(heap); spare := extent(memory[hole]) - words;
  if spare > 0 then makeHole(hole + words, spare, 0);
  makeHole(hole, words, 0);
  survivors(heap) := survivors(heap) + wordsOfRecords(heap) - before   % what is hidden has not been allocated
end leaveOneHole;

comment The words of a heap that are in no hole of its list;
integer procedure wordsOfRecords(heap); value heap; integer heap;
begin
  integer hole, words;
  words := heapSize(heap);
  hole := firstHole(heap);
  while hole != 0 do
  begin
    words := words - extent(memory[hole]); hole := address(memory[hole])
  end;
  wordsOfRecords := words
end wordsOfRecords;

define wordsSinceCollection(heap) = (wordsOfRecords(heap) - survivors(heap)) #;

comment A job is over, so nothing in its heap can be reached;
procedure dropHeap(j); value j; integer j;
  if heapOf[j] != 0 then
  begin
    integer heap, chunk;
    heap := heapOf[j];
    wordsAllocated := wordsAllocated + wordsSinceCollection(heap);
    for chunk := firstChunk(heap) while chunk != 0 do
    begin
      firstChunk(heap) := nextChunk(chunk);
      freeChunk(heap, chunk)
    end;
    free(heap);
    heapOf[j] := 0
  end dropHeap;
