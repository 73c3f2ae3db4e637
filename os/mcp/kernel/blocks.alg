% What blocks own, and leaving them.
%
% A frame that owns something has a bit set in its RCW, which makes its EXIT interrupt. A go to, a fault and DS drop
% frames without an EXIT. All four come to `release`.

comment Each task's list of what it owns, newest first. Each item is a save area that begins with a link word;
integer array owned[0:lastTask];

define ownedKind(record) = memory[record].[47:4] #,
       ownedBy(record) = memory[record].[43:8] #,                   % the task
       ownedAt(record) = displacement(memory[record]) #,            % its frame
       nextOwned(record) = address(memory[record]) #;

define ownedArray = 0 #, ownedFile = 1 #, ownedHeading = 2 #, ownedMicrocode = 3 #, ownedBookmark = 4 #, ownedMachine = 5 #;

comment Give a record to a frame of the running stack. No newer frame may own anything;
procedure acquire(record, kind, frame); value record, kind, frame; integer record, kind, frame;
begin
  word link;
  link := owned[running]; displacement(link) := frame; link.[43:8] := running; link.[47:4] := kind;
  memory[record] := link;
  owned[running] := record;
  watchFrame(frame)
end acquire;

comment The same, when newer frames may still own things. The list stays in order of frames;
procedure acquireInOrder(record, kind, frame); value record, kind, frame; integer record, kind, frame;
begin
  integer newest, before;
  newest := owned[running];
  while (if owned[running] = 0 then false else ownedAt(owned[running]) > frame) do
  begin
    before := owned[running]; owned[running] := nextOwned(before)
  end;
  acquire(record, kind, frame);
  if before != 0 then
  begin
    nextOwned(before) := record; owned[running] := newest
  end
end acquireInOrder;

comment Take a record out of its owner's list;
procedure disclaim(record); value record; integer record;
begin
  integer before;
  before := owned[ownedBy(record)];
  if before = record then owned[ownedBy(record)] := nextOwned(record)
  else
  begin
    while nextOwned(before) != record do before := nextOwned(before);
    nextOwned(before) := nextOwned(record)
  end
end disclaim;

comment Have the EXIT from a frame of the running stack interrupt;
define watchFrame(frame) = ownsBit(memory[stackBase + frame + 1]) := 1 #;

comment Take back what a task's frames own, from the one at this displacement up. The heir is the frame in which the task
        goes on, or 0 if it has ended. It gets a bookmark for each file that is closed, as channels.alg explains;
procedure release(t, frame, heir); value t, frame, heir; integer t, frame, heir;
begin
  integer record;
  if firstChild[t] != nobody then outliveChildren(frame);
  for record := owned[t] while (if record = 0 then false else ownedAt(record) >= frame) do
  begin
    owned[t] := nextOwned(record);
    if ownedKind(record) = ownedMicrocode then releaseMicrostore(record);
    if ownedKind(record) = ownedMachine then machineOf(t) := 0;
    if ownedKind(record) = ownedArray then
    begin
      if hasPointers(job[t]) then cancelPointers(record + 1, job[t]);
      freeRows(memory[record + 1], job[t])
    end;
    if ownedKind(record) = ownedFile then
    begin
      if heir >= firstFrame then leaveBookmark(record, heir);
      handOver(record)
    end
    else if ownedKind(record) = ownedBookmark and heir >= firstFrame then acquireInOrder(record, ownedBookmark, heir)
    else free(record)
  end
end release;

comment No frame may go while a child can reach it. A child that has ended may still have descendants, so wait for its
        burial. One that is alive is the program's mistake;
procedure outliveChildren(frame); value frame; integer frame;
begin
  integer child;
  child := firstChild[running];
  while child != nobody do
    if criticalBlock[child] < frame then child := nextSibling[child]
    else if fate[child] = living then
      failNoting("critical block exit", "A task that depends on this block is still alive, so both are ended.")
    else
    begin
      sleepIn(burialQueue, forTask, child);
      child := firstChild[running]
    end
end outliveChildren;

comment The frame at this displacement is about to be left, and its EXIT will run again;
procedure blockExit(frame); value frame; integer frame;
begin
  release(running, frame, callerOf(stackBase + frame) - stackBase);
  ownsBit(memory[stackBase + frame + 1]) := 0
end blockExit;

comment Go to a label in an older frame, given a stuffed reference to its PCW;
control procedure gotosolver(target); value target; word target;
begin
  if RTAG(target) != referenceTag then fail("invalid operand");
  target := lastReference(target);
  if RTAG(LODT(target)) != programTag or labelBit(LODT(target)) = 0 then fail("invalid operand");
  if stackNumber(target) < firstTaskStack or hasHandlers then unwind(target, false);
  if stackNumber(target) != running then failNoting("sequence error", "A go to cannot lead out of its own task.");
  release(running, displacement(target) + 1, displacement(target));
  UNWD(target)
end gotosolver;
