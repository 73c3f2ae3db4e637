% The undertaker: the task that reports on the dead and takes back what they had.
%
% Children reach into their parent's stack, so a parent is buried after them. Its death condemns them, and the burial
% of the last puts it in the dead queue again.

comment What the machine will halt with: 1 once any task has failed;
integer exitStatus;

procedure undertaker;
begin
  integer t;
  for t := nextDead while true do
  begin
    if fate[t] != mourned then
    begin
      flushLine(t);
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

control integer procedure nextDead;
begin
  while isEmpty(deadQueue) do sleep(forWork, nobody);
  nextDead := next[deadQueue];
  dequeue(next[deadQueue])
end nextDead;

comment Bury a task that has been reported on, or else end the children that stand in the way;
control procedure dispose(t); value t; integer t;
begin
  integer child;
  fate[t] := mourned;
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
  if parent[t] != nobody then disown(t)
  else
  begin
    while firstAnswer[t] != 0 do dropAnswer(t);
    dropLookAhead(t);
    if favouredJob = t then favouredJob := nobody;
    if foreground = t then foreground := nobody;
    if savedWords[t] != 0 then collector(nobody);                   % nothing reaches what it retained
    if savedWords[t] != 0 or rowWords[t] != 0 then panic;           % the job has not given back all its memory
    unloadJob(t)
  end;
  freeTask(t);
  wakeMourners(t)
end bury;

comment Take a task out of its parent's list of children;
procedure disown(t); value t; integer t;
begin
  integer elder;
  elder := firstChild[parent[t]];
  if elder = t then firstChild[parent[t]] := nextSibling[t]
  else
  begin
    while nextSibling[elder] != t do elder := nextSibling[elder];
    nextSibling[elder] := nextSibling[t]
  end;
  if firstChild[parent[t]] = nobody and fate[parent[t]] = mourned then enqueue(deadQueue, parent[t])
end disown;

comment Wake those who wait for this burial, or for any;
procedure wakeMourners(t); value t; integer t;
begin
  integer mourner, after;
  after := next[burialQueue];
  for mourner := after while mourner != burialQueue do
  begin
    after := next[mourner];
    if awaited[mourner] = t or awaited[mourner] = nobody then wake(mourner)
  end
end wakeMourners;
