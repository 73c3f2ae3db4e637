% The undertaker: the task that cleans up after tasks that have ended. A task ends in these steps.
%
%   condemned   it has been told to end, and does so as soon as it holds no unit
%   dead        it will never run again, and waits in the dead queue with its stack as it was
%   reported    the undertaker has printed its report, if it failed
%   buried      its stack, its memory and its row of the task table have been freed
%
% Children use their parent's stack, so a parent is buried after them. When it dies they are condemned, and when the
% last is buried the parent goes into the dead queue again.

comment What the machine will halt with: 1 once any task has failed;
integer exitStatus;

procedure undertaker;
begin
  integer t;
  for t := nextDead while true do
  begin
    if fate[t] != reported then
    begin
      flushLine(t);
      if parent[t] = nobody and heapOf[t] != 0 then finishLine(t);
      if fate[t] != finished then
      begin
        if attended then endPrinterLine;
        report(t);
        exitStatus := 1; failedBit(t) := 1
      end
    end;
    if attended and parent[t] = nobody and firstChild[t] = nobody then
      announce(t, if hasFailed(t) then " DS-ED " else " EOJ ");
    dispose(t)
  end
end undertaker;

comment Sleep until some task has died, and take it from the dead queue;
control integer procedure nextDead;
begin
  while isEmpty(deadQueue) do sleep(forWork, nobody);
  nextDead := next[deadQueue];
  dequeue(next[deadQueue])
end nextDead;

comment Bury a task that has been reported on. If it still has children, end them instead, and bury it after the last;
control procedure dispose(t); value t; integer t;
begin
  integer child;
  while job[t] = collectedJob do awaitFreeUnit(collectorUnit);
  fate[t] := reported;
  if firstChild[t] = nobody then bury(t)
  else
    for child := firstChild[t], nextSibling[child] while child != nobody do
    begin
      if hasFailed(t) then failedBit(child) := 1;                   % so that what it was writing is dropped too
      condemn(child, finished, noDetail)
    end
end dispose;

comment Take back all that a childless task has. With the first task of a job goes what the job has;
procedure bury(t); value t; integer t;
begin
  release(t, 0, 0);
  free(address(stackVector[t]));
  stackVector[t] := 0;
  if lineBuffer[t] != 0 then free(lineBuffer[t]);
  lineBuffer[t] := 0;
  taskCount[job[t]] := taskCount[job[t]] - 1;
  if parent[t] != nobody then unlinkChild(t)
  else
  begin
    while firstAnswer[t] != 0 do dropAnswer(t);
    dropLookAhead(t);
    if favouredJob = t then favouredJob := nobody;
    if foreground = t then foreground := nobody;
    dropHeap(t);
    if savedWords[t] != 0 or rowWords[t] != 0 then panic;           % the job has not given back all its memory
    unloadJob(t)
  end;
  freeTask(t);
  wakeBurialWaiters(t)
end bury;

comment Take a task out of its parent's list of children;
procedure unlinkChild(t); value t; integer t;
begin
  integer sibling;
  sibling := firstChild[parent[t]];
  if sibling = t then firstChild[parent[t]] := nextSibling[t]
  else
  begin
    while nextSibling[sibling] != t do sibling := nextSibling[sibling];
    nextSibling[sibling] := nextSibling[t]
  end;
  if firstChild[parent[t]] = nobody and fate[parent[t]] = reported then enqueue(deadQueue, parent[t])
end unlinkChild;

comment Wake the tasks that wait for this task to be buried, or for any;
procedure wakeBurialWaiters(t); value t; integer t;
begin
  integer waiter, after;
  after := next[burialQueue];
  for waiter := after while waiter != burialQueue do
  begin
    after := next[waiter];
    if awaited[waiter] = t or awaited[waiter] = nobody then wake(waiter)
  end
end wakeBurialWaiters;
