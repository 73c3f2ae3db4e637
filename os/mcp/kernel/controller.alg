% The controller: the task that starts jobs, and halts the machine when they are over. The job pack's label says whether
% it is to run the jobs that are listed there, serve an operator, or copy files for `b6700 disk`; or else to leave
% all that to an encapsulated MCP.

% The label of the job pack, which os/src/job_pack.rs writes and describes.
define modeIn(w) = w.[3:4] #, promptsBit(w) = w.[4:1] #, keptBit(w) = w.[5:1] #, stageIn(w) = w.[47:24] #,
       packPrompts = (promptsBit(packWord(0)) = 1) #, packIsKept = (keptBit(packWord(0)) = 1) #,
       filesAreDiscarded = (packWord(0).[6:1] = 1) #, packLendsMicrostore = (packWord(0).[7:1] = 1) #,
       packTimeSlice = packWord(1) #, packJobs = packWord(2) #, packJob(k) = packWord(2 + k) #,
       consoleMode = 1 #, librarianMode = 2 #;

comment How many of the job pack's jobs have not yet been started;
integer scheduledJobs;

procedure controller;
begin
  integer k; word heading;
  heading := packWord(0);
  timeSlice := packTimeSlice;
  if stageIn(heading) != 0 then dedicateMachine(stageIn(heading))
  else if modeIn(heading) = consoleMode then console
  else if modeIn(heading) = librarianMode then librarian
  else
  begin
    scheduledJobs := packJobs;
    for k := 1 step 1 until packJobs do admit(packJob(k))
  end;
  shutDown
end controller;

comment New jobs leave room for the older ones to grow: half of the task table, and half of memory for their stacks;
define mostJobs = (lastTask - firstUserTask) div 2 #,
       mixIsFull = (userTasks >= mostJobs or userTasks > (lastArea - firstArea) div (2 * newStackWords)) #;

comment Start a job as soon as there is room;
control procedure admit(file); value file; integer file;
begin
  while mixIsFull do sleepIn(burialQueue, forMix, nobody);
  while (if startJob(file) = nobody then not refused(file) else false) do sleepIn(burialQueue, forMix, nobody);
  scheduledJobs := scheduledJobs - 1
end admit;

comment Report a job that could not start although no other is running, since waiting cannot help it. True if it did;
Boolean procedure refused(file); value file; integer file;
  if userTasks = 0 then
  begin
    say("out of memory at the start of "); sayPackText(nameOf(file));
    say("\n  It has more procedures than the segment table has room for.\n");
    exitStatus := 1;
    refused := true
  end refused;

comment Halt once the mix is empty and its files are saved. An operator has seen each fault, so they do not count;
control procedure shutDown;
begin
  while userTasks > 0 do sleepIn(burialQueue, forMix, nobody);
  while openFiles > 0 do awaitFiler;
  SCNO(haltPort, if attended then 0 else exitStatus)
end shutDown;
