% Running short of memory, or of tasks.
%
% A job that cannot have what it asks for waits, as long as other jobs may yet finish and give enough back. When they
% cannot, one must be ended. The task that ran short may be innocent, so it is the job that has most.
%
% Jobs that all grow at once would each get part of what they need, and none would finish. So once half of anything is
% taken, only one job, the favoured one, may grow past a small share of it.

comment The words of array rows that each job has touched, in memory or overlaid;
integer array rowWords[0:lastTask];

comment The tasks that each job has;
integer array taskCount[0:lastTask];

comment The job whose turn it is to grow, or nobody;
integer favouredJob;

comment A job that has so many times what all the others have is taken to be growing without end;
define runawayRatio = 32 #;

comment Whether some task of a job is going on by itself, and none is held up by a shortage;
Boolean procedure isGoingOn(j); value j; integer j;
begin
  integer t; Boolean going, short;
  for t := j, nextInJob(t) while t != nobody do
    if state[t] != waiting or wakeTime[t] != never then going := true
    else if reason[t] = forMemory then short := true
    else if reason[t] = forUnit and awaited[t] != keyboard then going := true;
  isGoingOn := going and not short
end isGoingOn;

comment Whether the other jobs that are going on will give back enough when they finish. The usage is a column of the
        task table: savedWords, rowWords or taskCount. The little that they could add would not save a runaway job;
Boolean procedure waitingMayHelp(usage, wanted); value usage, wanted; word usage; integer wanted;
begin
  integer j, held;
  for j := firstUserTask step 1 until lastTask do
    if isJob(j) and j != job[running] then
    begin
      if isGoingOn(j) then held := held + usage[j]
    end;
  waitingMayHelp := held >= wanted and runawayRatio * held >= usage[job[running]]
end waitingMayHelp;

comment Whether some task of a job is held up by a shortage;
Boolean procedure awaitsMemory(j); value j; integer j;
begin
  integer t;
  for t := j, nextInJob(t) while t != nobody do
    if state[t] = waiting and reason[t] = forMemory then awaitsMemory := true
end awaitsMemory;

comment The running job wants more of a resource that is already half used. If it is another job's turn to grow, wait
        for a task to be buried and give true, for the caller to try again. With an operator present, no job is made to
        wait;
Boolean procedure waitedForTurn(usage, wanted, capacity); value usage, wanted, capacity;
  word usage; integer wanted, capacity;
  if running >= firstUserTask and not attended and job[running] != favouredJob
     and usage[job[running]] + wanted > capacity div (4 * userTasks + 1) then
  begin
    if (if favouredJob = nobody then false else isGoingOn(favouredJob)) then
    begin
      sleepIn(burialQueue, forMemory, nobody);
      waitedForTurn := true
    end
    else favouredJob := job[running]
  end waitedForTurn;

% The same for each resource. Each costs almost nothing while the resource is plentiful.
define gaveWayForSaveArea(size) =
         (if 2 * saveRoom > memorySize then false else waitedForTurn(savedWords, size, memorySize)) #,
       gaveWayForRow(size) =
         (if 8 * takenSectors < sectorCount then false else waitedForTurn(rowWords, size, memorySize)) #,
       gaveWayForTask = (if userTasks <= mostJobs then false else waitedForTurn(taskCount, 1, mostJobs)) #;

comment Wait for some task to be buried, for the caller to try again. If waiting cannot bring enough, first end the job
        that has most of something, counting what we want as ours. The MCP's own tasks do not wait for jobs to finish;
procedure shortage(usage, wanted, cause); value usage, wanted, cause; word usage, cause; integer wanted;
begin
  integer j, greediest, most;
  if (if running < firstUserTask then true else not waitingMayHelp(usage, wanted)) then
  begin
    greediest := job[running];
    most := usage[greediest] + wanted;
    for j := firstUserTask step 1 until lastTask do
      if usage[j] > most or usage[j] > 0 and running < firstUserTask and greediest < firstUserTask then
      begin
        greediest := j; most := usage[j]
      end;
    if greediest = job[running] then failWithoutHandler(cause, noDetail);
    condemn(greediest, faulted, cause)
  end;
  sleepIn(burialQueue, forMemory, nobody)
end shortage;

comment Allocate has just failed. Either the overlay disk is full of rows, or memory is full of what cannot be overlaid;
procedure memoryShortage(wanted); value wanted; integer wanted;
  if not garbageFreed then shortage(if overlayDiskFull then rowWords else savedWords, wanted, "out of memory");

comment A save area for the running job. This may sleep, or not return;
integer procedure obtain(size); value size; integer size;
begin
  integer area;
  while gaveWayForSaveArea(size) do ;
  for area := allocate(size, saveArea, job[running]) while area = 0 do memoryShortage(size);
  obtain := area
end obtain;

comment The same, for one of the MCP's own tasks while it is in normal state;
control integer procedure reserve(size); value size; integer size;
  reserve := obtain(size);
