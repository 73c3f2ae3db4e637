% What a program can ask about the heap.

comment Free every retained environment that nothing can reach, now;
control procedure collect;
  collector(nobody);

comment Collect before each of this program's allocations, which is slow, and shows up a lost reference at once;
procedure collecteagerly;
  eagerJob := mixNumber[job[running]];

comment How many collections there have been since halt/load;
real procedure collections;
  collections := collectionsMade;

comment The words that the retained environments of all programs take now, whether or not they can be reached;
integer procedure heapwords;
  heapwords := heapWords;

comment The words that have been given to retained environments since halt/load;
real procedure retainedwords;
  retainedwords := wordsRetained;
