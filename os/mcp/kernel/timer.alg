% Time, counted in cycles. The one interval timer serves both the time slice and tasks that wait for a time.
%
% It is armed only when something is due, so a task that runs alone is never interrupted and an idle machine rests.

comment The tasks that have an alarm set, soonest first;
integer firstSleeper;
integer array nextSleeper[0:lastTask];

comment When a task's alarm goes off;
real array wakeTime[0:lastTask];
define never = 0 #;

define shortestInterval = 300 #,                % time to get back to the task, which must make progress in any slice
       longestInterval = 1000000000 #,
       halfWordRange = 16777216 #;              % 2^24

comment The clock has 48 bits and a mantissa only 39, so after 30 hours of the machine's time this becomes a real;
real procedure now;
begin
  word ticks;
  ticks := SCNI(clockPort);
  now := if ticks.[47:9] = 0 then ticks else ticks.[47:24] * halfWordRange + ticks.[23:24]
end now;

define secondsPerDay = 86400 #;

comment The seconds since 1970. The date port has what they were at halt/load;
control integer procedure today;
  today := SCNI(datePort) + integert(now / cyclesPerSecond);

define startSlice(start) = begin sliceEnd := (start) + timeSlice; preemptionDue := false; setTimer end #;

comment Whether the end of the slice would give another task the processor;
define contested = (if isEmpty(readyQueue) then false
                    else running != trunk and priority[next[readyQueue]] >= priority[running]) #;

comment Arm the timer for the next thing that is due, or disarm it;
procedure setTimer;
begin
  real due;
  if contested then due := sliceEnd;
  if firstSleeper != nobody then
  begin
    if due = never or wakeTime[firstSleeper] < due then due := wakeTime[firstSleeper]
  end;
  if preemptionDue then SINT(1)
  else if due = never then SINT(0)
  else
  begin
    due := due - now;
    SINT(if due < shortestInterval then shortestInterval else if due > longestInterval then longestInterval else due)
  end
end setTimer;

comment The timer has interrupted. Wake the tasks whose time has come, and end the slice if that is over;
procedure timerExpired;
begin
  while firstSleeper != nobody and wakeTime[firstSleeper] <= now do wake(firstSleeper);
  if contested and now >= sliceEnd then preemptionDue := true else setTimer
end timerExpired;

comment Have the running task woken after a time, whatever it then goes to sleep for;
procedure setAlarm(seconds); value seconds; real seconds;
begin
  integer before, after;
  wakeTime[running] := now + seconds * cyclesPerSecond;
  after := firstSleeper;
  while after != nobody and wakeTime[after] <= wakeTime[running] do
  begin
    before := after; after := nextSleeper[after]
  end;
  nextSleeper[running] := after;
  if before = nobody then firstSleeper := running else nextSleeper[before] := running
end setAlarm;

comment Take a task that has an alarm set off the list of sleepers;
procedure cancelAlarm(t); value t; integer t;
begin
  integer before;
  wakeTime[t] := never;
  if firstSleeper = t then firstSleeper := nextSleeper[t]
  else
  begin
    before := firstSleeper;
    while nextSleeper[before] != t do before := nextSleeper[before];
    nextSleeper[before] := nextSleeper[t]
  end
end cancelAlarm;
