% Events, which serve as locks too.
%
% All of an event is in the program's own variable, so it needs no freeing, and a program that forges one misleads only
% itself. Waiting tasks are in the MCP's queues, under a serial number that the event gets when the first has to wait.
%
% Each call finds its variable first, in normal state, since that may run a thunk. What follows is one control
% procedure. Its first look at the variable may sleep for a row to arrive, but from then on nothing can come between.

define happenedBit(e) = e.[0:1] #, lockedBit(e) = e.[1:1] #, lockHolder(e) = e.[17:16] #, serialOf(e) = e.[47:30] #,
       variableOf(formal) = EVAL(name(formal)) #,
       forever = -1 #, longestWait = secondsPerDay #,
       largestSerial = 1073741823 #;            % all that its 30 bits can hold

comment The serial number that was last given out;
private integer lastSerial;

comment For a report of deadlock: a reference to the cell in which a waiting task keeps its reference to the lock;
private word array lockAwaited[0:lastTask];

comment What is in a variable. Through a formal procedure a program can pass anything, so look before reading;
private control word procedure contentsOf(variable); value variable; word variable;
begin
  word contents;
  if RTAG(variable) != referenceTag and (RTAG(variable) != descriptorTag or indexedBit(variable) = 0
                                         or readOnlyBit(variable) = 1 or elementSize(variable) != wordsSize)
  then fail("invalid operand");
  contents := LODT(variable);
  if RTAG(contents) != operandTag then fail("invalid operand");
  contentsOf := contents
end contentsOf;

comment Sleep in the queue of an event that has just been read;
private procedure sleepOn(variable, e, why); value variable, e, why; word variable, e; integer why;
begin
  if serialOf(e) = 0 then
  begin
    lastSerial := lastSerial mod largestSerial + 1;
    serialOf(e) := lastSerial;
    OVRD(e, variable)
  end;
  sleepIn(eventQueue(serialOf(e)), why, serialOf(e))
end sleepOn;

comment The first task after this place in an event's queue that waits for that event in that way, or nobody;
private integer procedure nextWaiter(place, e, why); value place, e, why; integer place, why; word e;
begin
  do place := next[place]
  until if place > lastTask then true
        else awaited[place] = serialOf(e) and reason[place] = why and job[place] = job[running];
  if place <= lastTask then nextWaiter := place
end nextWaiter;

comment Wait until the event has happened. If it already has, go straight on;
procedure wait(e); event e;
  awaitEvent(variableOf(e), forever);

comment Wait until the event has happened, or for so many seconds of the machine's time. True if it happened;
Boolean procedure waitfor(e, seconds); value seconds; event e; real seconds;
  waitfor := awaitEvent(variableOf(e), interval(seconds));

private control Boolean procedure awaitEvent(variable, seconds); value variable, seconds; word variable; real seconds;
begin
  word e;
  e := contentsOf(variable);
  if happenedBit(e) = 1 then awaitEvent := true
  else
  begin
    if seconds != forever then setAlarm(seconds);
    signalledBit(running) := 0;
    sleepOn(variable, e, forEvent);
    awaitEvent := signalledBit(running) = 1
  end
end awaitEvent;

comment Wait for so many seconds of the machine's time, of which each is five million cycles;
procedure delay(seconds); value seconds; real seconds;
  awaitTime(interval(seconds));

private control procedure awaitTime(seconds); value seconds; real seconds;
begin
  setAlarm(seconds);
  sleep(forTime, nobody)
end awaitTime;

comment A time to wait, checked in normal state. A negative one counts as none;
private real procedure interval(seconds); value seconds; real seconds;
  if seconds > longestWait then failNoting("invalid operand", "A timed wait is at most 86,400 seconds.")
  else if seconds > 0 then interval := seconds;

comment Make the event happen, and wake all who wait for it. It stays so until it is reset;
procedure cause(e); event e;
  signal(variableOf(e), true, 1);

comment Wake all who wait for the event, and leave it as not having happened;
procedure causeandreset(e); event e;
  signal(variableOf(e), true, 0);

comment Mark the event as not having happened;
procedure reset(e); event e;
  signal(variableOf(e), false, 0);

comment Whether the event has happened;
Boolean procedure happened(e); event e;
  happened := happenedBit(contentsOf(variableOf(e))) = 1;

comment Set whether an event has happened, and perhaps wake those who wait for it;
private control procedure signal(variable, waking, bit); value variable, waking, bit;
  word variable; Boolean waking; integer bit;
begin
  integer place, t; word e;
  e := contentsOf(variable);
  happenedBit(e) := bit;
  OVRD(e, variable);
  if waking and serialOf(e) != 0 then
  begin
    place := eventQueue(serialOf(e));
    for t := nextWaiter(place, e, forEvent) while t != nobody do
    begin
      place := previous[t];
      signalledBit(t) := 1;
      wake(t)
    end
  end
end signal;

comment Take the event as a lock, waiting until it is free. Tasks get it in the order in which they asked;
procedure procure(e); event e;
  takeLock(variableOf(e));

private control procedure takeLock(variable); value variable; word variable;
begin
  word e;
  e := contentsOf(variable);
  if lockedBit(e) = 1 then
  begin
    lockAwaited[running] := name(variable);
    sleepOn(variable, e, forLock)               % whoever wakes us has made the lock ours
  end
  else
  begin
    lockedBit(e) := 1; lockHolder(e) := mixNumber[running];
    OVRD(e, variable)
  end
end takeLock;

comment Free a lock. If tasks are waiting it goes straight to the first, so that no newcomer can slip in ahead;
procedure liberate(e); event e;
  passLock(variableOf(e));

private control procedure passLock(variable); value variable; word variable;
begin
  integer t; word e;
  e := contentsOf(variable);
  if serialOf(e) != 0 then t := nextWaiter(eventQueue(serialOf(e)), e, forLock);
  if t = nobody then lockedBit(e) := 0
  else
  begin
    lockHolder(e) := mixNumber[t];
    wake(t)
  end;
  OVRD(e, variable)
end passLock;
