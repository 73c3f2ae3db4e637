% Starting jobs, and what the operator can do to them.
%
% A task can end whenever the console sleeps. So a command holds on to a mix number, and each control procedure here
% looks it up afresh. They call only the kernel, since to call absent code would be to sleep.

define highestPriority = 99 #, discontinued = "discontinued by the operator" #;

comment Whether the task on this stack is meant by a mix number. That of a job's first task means the whole job;
define isMeant(t, mix) = (state[t] != unused and fate[t] = living
                          and (mixNumber[t] = mix or mixNumber[job[t]] = mix)) #,
       eachTask(t) = for t := firstUserTask step 1 until lastTask do #;

comment The stack of the living task with this mix number, or nobody;
control integer procedure taskNumbered(mix); value mix; integer mix;
begin
  integer t;
  eachTask(t) if isMeant(t, mix) and mixNumber[t] = mix then taskNumbered := t
end taskNumbered;

comment Take the mix number of a living task;
integer procedure typedMixNumber;
begin
  integer mix;
  mix := if addressee != 0 then addressee else number;
  if taskNumbered(mix) = nobody then reject("#No task in the mix has that number. MIX shows them.");
  typedMixNumber := mix
end typedMixNumber;

comment With bit 1, suspend the tasks that a mix number means. With 0, let them go on;
control procedure hold(mix, bit); value mix, bit; integer mix, bit;
begin
  integer t;
  eachTask(t)
    if isMeant(t, mix) then
    begin
      heldBit(t) := bit;
      if bit = 0 and state[t] = waiting and reason[t] = forOperator then wake(t)
    end
end hold;

comment Wait until a task has ended and been buried. Discontinue it if atOnce is set, or if the break key is pressed;
control procedure awaitTaskEnd(mix, atOnce); value mix, atOnce; integer mix; Boolean atOnce;
begin
  integer t;
  eachTask(t)
    while state[t] != unused and mixNumber[t] = mix do
    begin
      if atOnce or breakWanted then condemn(t, faulted, discontinued);
      sleepIn(burialQueue, forMix, nobody)
    end
end awaitTaskEnd;

comment Take an ampersand off the end of the line;
Boolean procedure endsWithAmpersand;
  while (if lineEnd > at then isBlank(line[lineEnd - 1]) or line[lineEnd - 1] = ampersand else false) do
  begin
    lineEnd := lineEnd - 1;
    if line[lineEnd] = ampersand then endsWithAmpersand := true;
    line[lineEnd] := 0
  end endsWithAmpersand;

procedure runProgram(inBackground); value inBackground; Boolean inBackground;
begin
  integer mix; Boolean named;
  if endsWithAmpersand then inBackground := true;
  named := wordTyped;
  requireEnd;
  mix := startAnnounced(program(named), not inBackground);
  if mix = 0 then reject("#There is no room for another job now.");
  releaseJob(mix, inBackground)
end runProgram;

comment Let a job that has been announced begin. One in the foreground is waited for;
procedure releaseJob(mix, inBackground); value mix, inBackground; integer mix; Boolean inBackground;
begin
  integer c;
  hold(mix, 0);
  if not inBackground then
  begin
    awaitTaskEnd(mix, false);
    comment What the program left of a line that it had begun is not a command;
    if (if inputTaken = 0 then false else characterIn(inputBuffer, inputTaken - 1) != lineFeed) then
      do c := keyboardCharacter(true) until c = lineFeed or c < 0
  end
end releaseJob;

procedure confirm(mix, text); value mix; integer mix; string text;
begin
  tell("#"); printInteger(mix); tell(text)
end confirm;

procedure holdTasks(bit); value bit; integer bit;
begin
  integer mix;
  mix := typedMixNumber;
  requireEnd;
  if bit = 0 then confirm(mix, " resumed.\n");
  hold(mix, bit);
  if bit = 1 then confirm(mix, " suspended.\n")
end holdTasks;

procedure rankTasks;
begin
  integer mix, rank;

  procedure setRanks;
  begin
    integer t;
    DEXI;
    eachTask(t)
      if isMeant(t, mix) then
      begin
        priority[t] := rank; ownPriority(t) := 0;
        if state[t] = ready then wake(t)        % which moves it to its new place in the queue
      end
  end setRanks;

  mix := typedMixNumber; rank := number;
  requireEnd;
  if rank > highestPriority then reject("#A priority is from 0 to 99.");
  setRanks;
  confirm(mix, " has priority "); printInteger(rank); tell(".\n")
end rankTasks;

procedure discontinueTask;
begin
  integer mix;
  mix := typedMixNumber;
  requireEnd;
  awaitTaskEnd(mix, true)
end discontinueTask;

comment Wake the tasks that wait for an answer, if one has come or none ever will;
control procedure wakeAskers;
begin
  integer t;
  eachTask(t)
    if state[t] = waiting and reason[t] = forAnswer and (firstAnswer[job[t]] != 0 or operatorGone) then wake(t)
end wakeAskers;

procedure answerJob;
begin
  integer mix, count;

  Boolean procedure delivered;
  begin
    integer t, j;
    DEXI;
    eachTask(t) if isMeant(t, mix) then j := job[t];
    if j != nobody then delivered := queueAnswer(j, unitBuffer + 1, count)
  end delivered;

  mix := typedMixNumber;
  if isBlank(line[at]) then at := at + 1;
  line[lineEnd] := lineFeed;
  for count := 0 step 1 until lineEnd - at do bufferCharacter(count) := line[at + count];
  if not delivered then reject("#The job could not take that answer.");
  wakeAskers
end answerJob;

comment Wait until every job has ended or needs the operator, or the break key is pressed;
control procedure awaitMix;
begin
  integer t;
  t := firstUserTask;
  while t <= lastTask and not breakWanted do
    if (if state[t] = unused or job[t] != t then true else fate[t] = living and needsOperator(t)) then t := t + 1
    else
    begin
      sleepIn(burialQueue, forMix, nobody);
      t := firstUserTask
    end
end awaitMix;

comment Wait for a time, or until the break key is pressed;
control procedure awaitSeconds(seconds); value seconds; integer seconds;
begin
  real finish;
  finish := now + seconds * cyclesPerSecond;
  while now < finish and not breakWanted do
  begin
    setAlarm((finish - now + 1) / cyclesPerSecond);
    sleep(forMix, nobody)
  end
end awaitSeconds;

procedure waitForJobs;
  if ahead = 0 then awaitMix
  else
  begin
    integer seconds;
    seconds := number;
    requireEnd;
    if seconds > longestWait then reject("#A wait is at most 86,400 seconds.");
    awaitSeconds(seconds)
  end waitForJobs;

comment BYE discontinues the jobs that are left. An end of input lets them finish, if they can with no operator;
procedure leave(atOnce); value atOnce; Boolean atOnce;
begin
  integer t;
  if atOnce then requireEnd;
  if unsaved and (filesAreDiscarded or atOnce and logState != logIsRecovered) then
  begin
    if atOnce then warnOfUnsaved;
    removeLog
  end
  else if unsaved then keepUnsavedChanges;
  operatorGone := true;
  if not atOnce then
  begin
    wakeAskers;
    awaitMix
  end;
  eachTask(t) if isJob(t) then awaitTaskEnd(mixNumber[t], true);
  tell("#The MCP has shut down.\n")
end leave;
