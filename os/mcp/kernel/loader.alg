% Starting programs. A program is a code file on the job pack. Loading it only puts absent descriptors in the segment
% table: its code comes when it is called, and needs no relocation.

% A code file. After its descriptors come the words that lead to its line tables.
define segmentCountOf(file) = packWord(file) #, entryOf(file) = packWord(file + 1) #,
       nameOf(file) = packWord(file + 2) #, descriptorsOf(file) = (file + 3) #,
       segmentAlignment = 16 #;                 % an absent segment's address counts in these

define mostSegments = 16384 #;

comment The address of the segment table, and its length. A slot that is free holds zero;
integer segmentTable, segmentSlots;

comment For each job, the position of its code file, and the slots that its segments have;
integer array codeFile, firstSegment, segmentCount[0:lastTask];

comment The words of the job pack that were last read by packWord, and where they start, plus one;
word array packBuffer[0:packBufferWords - 1];
integer packBufferPlace;
define packBufferWords = 32 #;

comment One word of the job pack;
control word procedure packWord(position); value position; integer position;
begin
  integer start, count;
  start := position - position mod packBufferWords;
  claimUnit(jobPack);
  if packBufferPlace != start + 1 then
  begin
    count := SCNI(capacityPort(jobPack)) - start;
    readDisk(jobPack, address(packBuffer), if count < packBufferWords then count else packBufferWords, start);
    packBufferPlace := if count < packBufferWords then 0 else start + 1     % the pack may grow
  end;
  packWord := packBuffer[position - start];
  releaseUnit(jobPack)
end packWord;

comment The table ends the image that the bootstrap read, so there is room to lengthen it;
procedure openSegmentTable;
begin
  segmentTable := address(memory[segmentTableCell]);
  segmentSlots := firstProgramSegment + memorySize div 64;
  if segmentSlots > mostSegments then segmentSlots := mostSegments;
  extent(memory[segmentTableCell]) := segmentSlots
end openSegmentTable;

comment Start a job, and give its task, or nobody if there is no room for it now. Only one task may ever be in here;
control integer procedure startJob(file); value file; integer file;
begin
  integer count, first, t, area; word entry;
  count := segmentCountOf(file);
  entry := entryOf(file);
  t := jobRunning(file);
  first := if t != nobody then firstSegment[t] else loadSegments(file, count);

  t := if first = 0 then nobody else newTask;
  if t != nobody then area := allocate(newStackWords, saveArea, t);
  if area != 0 then
  begin
    codeFile[t] := file; firstSegment[t] := first; segmentCount[t] := count;
    taskCount[t] := 1;
    segmentOf(entry) := first;
    buildStack(t, area, entry, environment(name(running)), 0, 0);
    wake(t);
    startJob := t
  end
  else
  begin
    if t != nobody then freeTask(t);
    if first != 0 and jobRunning(file) = nobody then unloadSegments(first, count)
  end
end startJob;

comment Some job that is running this code file, or nobody;
integer procedure jobRunning(file); value file; integer file;
begin
  integer j;
  for j := firstUserTask step 1 until lastTask do
    if codeFile[j] = file then jobRunning := j
end jobRunning;

comment Put a code file's descriptors in the first slots that are free together. Give the first, or 0;
integer procedure loadSegments(file, count); value file, count; integer file, count;
begin
  integer slot, found;
  slot := firstProgramSegment;
  while found < count and slot < segmentSlots do
  begin
    found := if RTAG(memory[segmentTable + slot]) = operandTag then found + 1 else 0;
    slot := slot + 1
  end;
  if found = count then
  begin
    claimUnit(jobPack);
    readDisk(jobPack, segmentTable + slot - count, count, descriptorsOf(file));
    releaseUnit(jobPack);
    loadSegments := slot - count
  end
end loadSegments;

comment Free some slots of the segment table, and the code of those that are present;
procedure unloadSegments(first, count); value first, count; integer first, count;
begin
  integer mom;
  for mom := segmentTable + first step 1 until segmentTable + first + count - 1 do
  begin
    if presentBit(memory[mom]) = 1 then free(address(memory[mom]));
    memory[mom] := 0
  end
end unloadSegments;

comment A job is over. Its code goes too, unless another job shares it;
procedure unloadJob(j); value j; integer j;
begin
  integer file;
  file := codeFile[j];
  codeFile[j] := 0;
  if jobRunning(file) = nobody then unloadSegments(firstSegment[j], segmentCount[j])
end unloadJob;
