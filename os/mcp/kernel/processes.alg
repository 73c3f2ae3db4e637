% Tasks that programs start: processes, which run beside their parent, and coroutines, which take turns with it.
%
% A child's static link leads into its parent's stack, so the stacks form a cactus. The newest frame there that the
% child can reach is its critical block.
%
% A task variable holds a stack number and a mix number. A program can forge one, but it is believed only if it names a
% task of the program's own job.

define taskStack(w) = w.[9:10] #, taskMixNumber(w) = w.[47:38] #;

comment Start a child, for a `process` or `call` statement. The call of its procedure lies just under our frame,
        complete but for the ENTR. We move it to a new stack, and leave the parent to enter a procedure that does
        nothing. Bit 0 of the kind asks for a coroutine, and bit 1 says that the parent expects a result;
private control procedure initiate(kind, variable); value kind, variable; integer kind; word variable;
begin
  integer mark, t, area; word body, handle;
  mark := ownFrame - df(memory[ownFrame]);
  if RTAG(memory[mark + 1]) != referenceTag then fail("invalid operand");
  body := lastReference(memory[mark + 1]);
  if RTAG(LODT(body)) != programTag or labelBit(LODT(body)) = 1 then fail("invalid operand");

  comment All this may sleep, so it is over before there is a half-made child for anyone to see;
  while area = 0 do
  begin
    if RTAG(variable) != operandTag then
    begin
      if taskIn(variable) != nobody then failNoting("invalid operand", "This task variable's task is still alive.")
    end;
    if gaveWayForTask then
    else if tableIsFull then shortage(taskCount, 1, "too many tasks")
    else
    begin
      area := allocate(newStackWords + (ownFrame - mark), saveArea, job[running]);
      if area = 0 then memoryShortage(newStackWords)
    end
  end;

  t := newTask;
  adopt(t, newestReached(body, mark + 2, ownFrame - 1));
  buildStack(t, area, LODT(body), environment(body), mark + 2, ownFrame - mark - 2);
  memory[mark + 1] := if kind.[1:1] = 1 then name(giveNothing) else name(doNothing);
  coroutineBit(t) := kind.[0:1];
  taskStack(handle) := t; taskMixNumber(handle) := mixNumber[t];
  if RTAG(variable) != operandTag then OVRD(handle, variable);      % which may sleep, if the child's stack took its row
  if fate[t] = living and mixNumber[t] = taskMixNumber(handle) then
  begin
    if isCoroutine(t) then transferTo(t) else wake(t)
  end
end initiate;

comment What the parent enters in place of the call that it has given away;
private procedure doNothing; ;
private integer procedure giveNothing; ;

comment Make a new task the running one's child, which must end before the frame at this displacement does;
private procedure adopt(t, frame); value t, frame; integer t, frame;
begin
  job[t] := job[running]; heapOf[t] := heapOf[running];
  taskCount[job[t]] := taskCount[job[t]] + 1;
  priority[t] := priority[running];
  parent[t] := running;
  nextSibling[t] := firstChild[running]; firstChild[running] := t;
  criticalBlock[t] := frame;
  watchFrame(frame)
end adopt;

comment The newest frame of the running stack that a child can reach through its procedure, or through the parameters
        at these addresses. No child outlives its parent, so it is never older than the parent's first frame;
private integer procedure newestReached(body, first, last); value body, first, last; word body; integer first, last;
begin
  integer newest, frame, place; word w;
  newest := firstFrame;
  for place := first - 1 step 1 until last do
  begin
    w := if place < first then body else memory[place];
    frame := 0;
    if RTAG(w) = referenceTag then
    begin
      if stackNumber(w) = running then frame := displacement(w)
    end
    else if RTAG(w) = descriptorTag and not isString(w) then
    begin
      if presentBit(w) = 0 or indexedBit(w) = 1 or readOnlyBit(w) = 0 then frame := callerOf(first - 2) - stackBase
      else if isOnHeap(w) then
      else if ownedBy(address(w) - 1) = running then frame := ownedAt(address(w) - 1)   % an array's heading
    end;
    if frame > newest then newest := frame
  end;
  newestReached := newest
end newestReached;

comment The task that a task variable names, until it has been buried. Otherwise nobody;
private integer procedure unburiedIn(variable); value variable; word variable;
begin
  integer t; word handle;
  handle := contentsOf(variable);
  t := taskStack(handle);
  if t >= firstUserTask and t <= lastTask then
  begin
    if state[t] != unused and job[t] = job[running] and mixNumber[t] = taskMixNumber(handle) then unburiedIn := t
  end
end unburiedIn;

comment The same, but only while it is alive;
private control integer procedure taskIn(variable); value variable; word variable;
begin
  integer t;
  t := unburiedIn(variable);
  if fate[t] = living then taskIn := t
end taskIn;

comment Whether the task has been started and has not yet ended;
Boolean procedure alive(t); task t;
  alive := taskIn(variableOf(t)) != nobody;

comment Wait until the task has ended;
procedure join(t); task t;
  awaitBurial(variableOf(t));

private control procedure awaitBurial(variable); value variable; word variable;
begin
  integer t;
  t := unburiedIn(variable);
  if t != nobody then sleepIn(burialQueue, forTask, t)
end awaitBurial;

comment End the task and its descendants, if it is alive. This is not a fault;
procedure terminate(t); task t;
  endTaskIn(variableOf(t));

private control procedure endTaskIn(variable); value variable; word variable;
begin
  integer t;
  t := taskIn(variable);
  if t != nobody then condemn(t, finished, noDetail)
end endTaskIn;

define isSuspended(t) = (state[t] = waiting and reason[t] = forPartner) #;

comment Give control to a coroutine, and wait to be continued. With no parameter, to the one that last gave us control;
procedure continue(t); task t;
  continueIn(variableOf(t));

private control procedure continueIn(variable); value variable; word variable;
  continueWith(taskIn(variable));

comment What the compiler calls for `continue` with no parameter;
private control procedure continue0;
  continueWith(partner[running]);

private procedure continueWith(t); value t; integer t;
  if isSuspended(t) and job[t] = job[running] then transferTo(t)
  else failNoting("sequence error", "There is no suspended coroutine here to continue.");

comment Hand control to a coroutine, and sleep until it is handed back;
private procedure transferTo(t); value t; integer t;
begin
  resume(t, running);
  sleep(forPartner, t)
end transferTo;

comment Wake a coroutine, which takes over the unfinished line of the task that has given it control;
private procedure resume(t, from); value t, from; integer t, from;
begin
  partner[t] := from;
  exchangeLines(t, from);
  wake(t)
end resume;

comment Set the running task's priority, from 0 to 50. Tasks start with their parent's, and jobs with 50;
control procedure setpriority(rank); value rank; integer rank;
begin
  makeWhole(rank);
  if rank < 0 or rank > usualPriority then failNoting("invalid operand", "A program's priority is from 0 to 50.");
  priority[running] := rank;
  if contested then preempt
end setpriority;
