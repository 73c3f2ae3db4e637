% What a program can ask about the heap.

comment Free every record of this program's heap that nothing can reach, now;
procedure collect;
  collectHeap(job[running], 0);

comment Collect before each of this program's allocations, which is slow, and shows up a lost reference at once;
control procedure collecteagerly;
begin
  integer heap;
  heap := ownHeap;
  eagerness(heap) := 1;
  if firstHole(heap) != 0 then leaveOneHole(heap, 1)
end collecteagerly;

comment How many collections there have been since halt/load;
real procedure collections;
  collections := collectionsMade;

comment The words that records take in this program's heap now, whether or not they can be reached;
control integer procedure heapwords;
  if heapOf[running] != 0 then heapwords := wordsOfRecords(heapOf[running]);

comment The words that have been given to records on the heap since halt/load;
control real procedure retainedwords;
begin
  integer j; real words;
  words := wordsAllocated;
  for j := firstUserTask step 1 until lastTask do
    if isJob(j) and heapOf[j] != 0 and j != collectedJob then
      words := words + wordsSinceCollection(heapOf[j]);
  retainedwords := words
end retainedwords;
