% Sharing the processor.
%
% The scheduler lives on the trunk. It moves to a task's stack, and is moved back to when that task sleeps, is
% pre-empted or dies. Everything here needs control state.

comment The cycles that a task may run while another of its priority is ready;
integer timeSlice;

comment When the running task was given the processor, and when its slice is over;
real sliceStart, sliceEnd;

comment Set when the running task should give way, as soon as it is safe to;
Boolean preemptionDue;

comment Run the first ready task, for ever;
procedure scheduler;
  while true do
    if isEmpty(readyQueue) then idle
    else if (if attended then isHeld(next[readyQueue]) and holds[next[readyQueue]] = 0 else false) then
      suspendTask(next[readyQueue])
    else if mustStandStill(next[readyQueue]) then setAside(next[readyQueue])
    else
    begin
      running := next[readyQueue];
      dequeue(running);
      state[running] := active;
      sliceStart := now;
      startSlice(sliceStart);
      switchTo(running);

      cyclesRun[running] := cyclesRun[running] + (now - sliceStart);
      if largerStack != 0 then moveStack(running);
      running := trunk;
      preemptionDue := false
    end scheduler;

comment Make a ready task wait for the collector;
procedure setAside(t); value t; integer t;
begin
  dequeue(t);
  state[t] := waiting; reason[t] := forUnit; awaited[t] := collectorUnit;
  enqueue(unitQueue(collectorUnit), t)
end setAside;

comment Every stack that is not running has a frame of this procedure on top. MVST exchanges one such frame for
        another, and the EXIT that follows returns to wherever that task left off;
procedure switchTo(stack); value stack; integer stack;
  MVST(stack);

comment Put a task behind all that are ready and at least as urgent;
procedure makeReady(t); value t; integer t;
begin
  integer place;
  place := previous[readyQueue];
  while place != readyQueue and urgency(place) < priority[t] do place := previous[place];
  insertAfter(place, t);
  state[t] := ready
end makeReady;

define urgency(place) = (if place = readyQueue then 0 else priority[place]) #;

comment Give up the processor until someone wakes us. The caller has put us in a queue, if there is one for this;
procedure sleep(why, which); value why, which; integer why, which;
begin
  state[running] := waiting; reason[running] := why; awaited[running] := which;
  switchTo(trunk)
end sleep;

procedure sleepIn(queue, why, which); value queue, why, which; integer queue, why, which;
begin
  enqueue(queue, running);
  sleep(why, which)
end sleepIn;

comment End a task's wait. If it outranks us we go on all the same, but only until we leave control state;
procedure wake(t); value t; integer t;
begin
  dequeue(t);
  if wakeTime[t] != never then cancelAlarm(t);
  begin
    integer place;
    place := readyQueue;
    while urgency(next[place]) > priority[t] do place := next[place];
    insertAfter(place, t);
    state[t] := ready
  end;
  if running != trunk then
  begin
    if priority[t] > priority[running] then preemptionDue := true;
    setTimer
  end
end wake;

procedure wakeAll(queue); value queue; integer queue;
  while not isEmpty(queue) do wake(next[queue]);

comment Let the ready tasks of our priority and above have their turns. The slice is started afresh when we come back,
        so that however short it is, it is not used up by the switch itself;
procedure preempt;
begin
  preemptionDue := false;
  makeReady(running);
  switchTo(trunk);
  startSlice(now)
end preempt;

comment Nothing is ready, so wait for a unit. If no unit will ever make a task ready, the tasks are deadlocked;
procedure idle;
begin
  if userTasks > 0 and firstSleeper = nobody and not anyUnitAwaited then breakDeadlock;
  if isEmpty(readyQueue) then
  begin
    setTimer;
    IDLE;
    serveUnit(SCNI(interruptPort))
  end
end idle;
