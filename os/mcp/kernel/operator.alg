% What the kernel does for an operator. The console itself is console/console.alg.

comment Whether there is an operator, and whether what is typed appears among what is printed;
Boolean attended, prompting;

comment Whether the break key has been pressed, and the console has not yet acted on it;
Boolean breakWanted;

comment The job that has the keyboard, or nobody;
integer foreground;

comment The break key has interrupted. Wake the console, whether it is waiting for a line or for a job;
procedure breakKey;
begin
  breakWanted := true;
  if prompting then midLine[printer] := 0;
  wakeAll(unitQueue(keyboard));
  alertConsole
end breakKey;

comment If the console is waiting for jobs, have it look at them again;
procedure alertConsole;
  if state[controllerTask] = waiting and reason[controllerTask] = forMix then wake(controllerTask);

comment Take a task that the operator has suspended off the ready queue;
procedure suspendTask(t); value t; integer t;
begin
  dequeue(t);
  state[t] := waiting; reason[t] := forOperator;
  alertConsole
end suspendTask;

comment Whether a job cannot go on until the operator resumes or answers one of its tasks;
Boolean procedure needsOperator(j); value j; integer j;
begin
  integer t;
  if attended then
    for t := firstUserTask step 1 until lastTask do
      if state[t] = waiting and job[t] = j and (reason[t] = forOperator or reason[t] = forAnswer) then
        needsOperator := true
end needsOperator;

comment End whatever line the printer is in the middle of;
control procedure endPrinterLine;
  if midLine[printer] != 0 then
  begin
    midLine[printer] := 0;
    put(printer, lineFeed)
  end endPrinterLine;

comment Tell the operator that a job has begun or ended. The console cannot do it, since it may be waiting for a line;
procedure announce(j, news); value j, news; integer j; word news;
begin
  integer mix, file;
  mix := mixNumber[j]; file := codeFile[j];
  putString(printer, "#"); putInteger(printer, mix); putString(printer, news);
  putPackText(printer, nameOf(file)); put(printer, lineFeed)
end announce;

comment Start a job, and give its mix number, or 0 if there is no room. It is held until it has been announced;
control integer procedure startAnnounced(file, inFront); value file, inFront; integer file; Boolean inFront;
begin
  integer t;
  if not mixIsFull then t := startJob(file);
  if t != nobody then
  begin
    startAnnounced := mixNumber[t];
    heldBit(t) := 1;
    if inFront then foreground := t;
    announce(t, " BOJ ")
  end
end startAnnounced;
