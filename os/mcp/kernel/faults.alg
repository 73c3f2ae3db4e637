% How tasks end. However it happens, the task is only marked and put in the dead queue, with its stack as it was.
% It cannot clear up after itself: its stack may be full, and it is standing on it.

comment Why a task is ending;
integer array fate[0:lastTask];
define living = 0 #, finished = 1 #, faulted = 2 #, deadlocked = 3 #,
       reported = 4 #;                          % the undertaker has reported on it, and waits for its children

comment For a report: a string that names the cause, and then a detail. That is a string or a text that explains it,
        a number, an exception that nothing has caught, or noDetail;
word array causeOfDeath, detailOfDeath[0:lastTask];
define noDetail = memory #,                     % a word that can be none of the others
       isException(detail) = (if RTAG(detail) != descriptorTag or SAME(detail, noDetail) then false
                              else isOnHeap(detail)) #;

comment What the MCP writes to the halt port when one of its own checks fails. After a fault it writes the cause;
define panic = SCNO(haltPort, 4"4000000") #;    % bit 26, which no class of interrupt has

comment A task's own procedure returns to here;
control procedure endOfTask;
begin
  fate[running] := finished;
  die
end endOfTask;

comment The running task has done wrong. Unless its program has a handler for that, it is ended with a report;
control procedure failNoting(cause, detail); value cause, detail; word cause, detail;
  if hasHandlers and holds[running] = 0 and fate[running] = living then throwFault(cause, detail)
  else failWithoutHandler(cause, detail);

define hasHandlers = (if heapOf[running] = 0 then false else RTAG(handlerTable(heapOf[running])) != operandTag) #;

comment The MCP's own tasks must not fail;
procedure failWithoutHandler(cause, detail); value cause, detail; word cause, detail;
begin
  if running < firstUserTask then panic;
  if fate[running] = living then
  begin
    fate[running] := faulted; causeOfDeath[running] := cause; detailOfDeath[running] := detail
  end;
  die
end failWithoutHandler;

define fail(cause) = failNoting(cause, noDetail) #;

comment A partial word can leave any bits in a program's integer variable, and arithmetic on those could fault. So
        control state rounds an integer that it is given, unless it is one;
define makeWhole(n) = if n.exponentBits != 0 then n := rounded(n) #;

comment The nearest integer. If there is none, the fault is the program's and does not halt the machine;
integer procedure rounded(x); value x; real x;
  if x > largestInteger or x < -largestInteger then fail("integer overflow") else rounded := x;

comment Leave the processor for good. The task's fate has been set;
procedure die;
begin
  integer unit;
  for unit := keyboard step 1 until lastUnit do
    if unitUser[unit] = running then vacateUnit(unit);
  sendToUndertaker(running);
  switchTo(trunk)
end die;

comment End any task. One that holds a unit is in the middle of something, and dies when it lets go;
control procedure condemn(t, how, cause); value t, how, cause; integer t, how; word cause;
  if fate[t] = living then
  begin
    fate[t] := how; causeOfDeath[t] := cause; detailOfDeath[t] := noDetail;
    if t = running then die
    else if holds[t] > 0 then lendPriority(t)
    else
    begin
      dequeue(t);
      if wakeTime[t] != never then cancelAlarm(t);
      sendToUndertaker(t)
    end
  end condemn;

comment Hand a task to the undertaker. If it is a coroutine that had control, its parent gets control back;
procedure sendToUndertaker(t); value t; integer t;
begin
  if isCoroutine(t) and fate[t] != deadlocked and not isSuspended(t) and isSuspended(parent[t]) then
    resume(parent[t], t);
  state[t] := dead;
  enqueue(deadQueue, t);
  if state[undertakerTask] = waiting and reason[undertakerTask] = forWork then wake(undertakerTask)
end sendToUndertaker;

comment An interrupt that cannot be mended. In control state the MCP's tables may be half changed, so nothing can be
        trusted, and the machine halts with its stacks intact for the host to report on;
procedure hardwareFault(p1, frame); value p1, frame; word p1; integer frame;
  if running < firstUserTask or controlBit(memory[frame + 1]) = 1 then SCNO(haltPort, p1)
  else if p1.[alarmClass:1] = 1 then
  begin
    if p1.[invalidAddressCause:1] = 1 then fail(invalidAddressName);
    if p1.[stackUnderflowCause:1] = 1 then fail(stackUnderflowName);
    if p1.[loopCause:1] = 1 then
      failNoting(loopName, "An operator's microcode has run for a million cycles without ending.");
    failNoting(unknownOperatorName,
               "The code names no operator, or else its microcode has a `return` or a `call` too many.")
  end
  else if p1.[noneReferenceCause:1] = 1 then
    failNoting("none reference", "This needs an object, but the reference is none.")
  else if p1.[wrongClassCause:1] = 1 then
    failNoting("wrong class", "The object is not of the class that is needed here, nor of a subclass of it.")
  else if p1.[unmatchedVirtualCause:1] = 1 then
    failNoting("unmatched virtual", "Neither the object's class nor its prefixes declare this virtual procedure.")
  else if p1.[objectNotDetachedCause:1] = 1 then
    failNoting("object not detached", "Only a detached object can be called or resumed. This one is running or has ended.")
  else
    case LOG2(p1.operatorFaultBits) of
    begin
      fail("unknown fault");
      withEachFaultName(fail)
    end;

comment A result that is too small for a word is zero. Make the first operand zero, so that the product or quotient is
        zero when the operator runs again. If it is zero already, or is no single, this was some other operator;
procedure giveZero(p1, frame); value p1, frame; word p1; integer frame;
  if RTAG(memory[frame - 1]) = operandTag and RTAG(memory[frame - 2]) = operandTag and not SAME(memory[frame - 2], 0)
  then memory[frame - 2] := 0
  else hardwareFault(p1, frame);

comment Every task is waiting, and for nothing that a unit or the clock can bring about. If the table shows a task that
        is not waiting, the mistake is the scheduler's and not the programs', so leave everything as it is. A job that
        waits for memory may get it from those that are ended, so it is spared while there are others;
procedure breakDeadlock;
begin
  integer t; Boolean lost, others;
  for t := undertakerTask step 1 until lastTask do lost := lost or state[t] = ready or state[t] = active;
  if not lost then
  begin
    for t := firstUserTask step 1 until lastTask do
      if (if state[t] = waiting then not awaitsMemory(job[t]) else false) then
      begin
        others := true;
        if not needsOperator(job[t]) then condemn(t, deadlocked, "deadlock")
      end;
    if not others then wakeBurialWaiters(nobody)
  end
end breakDeadlock;
