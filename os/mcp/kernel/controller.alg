% The controller: the task that starts the jobs on the job pack, and halts the machine when they are over.

% The label of the job pack.
define packMode = packWord(0) #, packTimeSlice = packWord(1) #, packJobs = packWord(2) #,
       packJob(k) = packWord(2 + k) #,
       consoleMode = 1 #;

comment How many of the job pack's jobs have not yet been started;
integer scheduledJobs;

procedure controller;
begin
  integer k;
  timeSlice := packTimeSlice;
  if packMode = consoleMode then
  begin
    putString(printer, "B6700 MCP: halt/load complete, "); putInteger(printer, freeWords);
    putString(printer, " of "); putInteger(printer, memorySize); putString(printer, " words free\n")
  end;
  scheduledJobs := packJobs;
  for k := 1 step 1 until packJobs do admit(packJob(k));
  shutDown
end controller;

comment Start a job as soon as there is room. Stacks cannot be overlaid, so they are not let take more than half;
control procedure admit(file); value file; integer file;
begin
  while userTasks > (lastArea - firstArea) div (2 * newStackWords) do sleepIn(burialQueue, forMix, nobody);
  while (if startJob(file) = nobody then not refused(file) else false) do sleepIn(burialQueue, forMix, nobody);
  scheduledJobs := scheduledJobs - 1
end admit;

comment A job that cannot start in an empty machine never will;
Boolean procedure refused(file); value file; integer file;
  if userTasks = 0 then
  begin
    say("out of memory at the start of "); sayPackText(nameOf(file));
    say("\n  It has more procedures than the segment table has room for.\n");
    exitStatus := 1;
    refused := true
  end refused;

comment Halt once the mix is empty;
control procedure shutDown;
begin
  while userTasks > 0 do sleepIn(burialQueue, forMix, nobody);
  SCNO(haltPort, exitStatus)
end shutDown;
