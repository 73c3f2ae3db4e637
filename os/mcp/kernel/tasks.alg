% The task table. A task is known by the number of its stack, and each array here is a column of the table.
% Other files add the columns that only they need.
%
% A job is one run of a program: a task and all its descendants. It goes by the number of that first task.

% Stack numbers 1 to 15 name no stack: they span memory, for heap.alg. The MCP's own three tasks come next.
define nobody = 0 #, trunk = 0 #, undertakerTask = 16 #, controllerTask = 17 #, filerTask = 18 #,
       firstUserTask = 19 #, lastStack = 255 #;

comment The last row of the table. A small memory cannot hold many stacks, and needs the room that their rows would take;
integer lastTask;

procedure sizeTaskTable;
begin
  lastTask := firstUserTask + memorySize div (newStackWords div 2);
  if lastTask > lastStack then lastTask := lastStack
end sizeTaskTable;

comment The task that has the processor, or the trunk while the scheduler has it;
integer running;

comment How many tasks of programs exist, dead ones included until they are buried;
integer userTasks;

comment The mix number that was last given out;
integer lastMixNumber;

comment Where a task is in its life. A dead one keeps all that it had until the undertaker comes;
integer array state[0:lastTask];
define unused = 0 #, ready = 1 #, active = 2 #, waiting = 3 #, dead = 4 #;

comment What a waiting task waits for;
integer array reason[0:lastTask];
define forUnit = 1 #, forTime = 2 #, forEvent = 3 #, forLock = 4 #, forPartner = 5 #, forTask = 6 #, forMemory = 7 #,
       forWork = 8 #, forMix = 9 #, forOperator = 10 #, forAnswer = 11 #;

comment Which one it waits for: the unit, the event's serial number or the task;
integer array awaited[0:lastTask];

comment Of two ready tasks, the one with the higher priority runs;
integer array priority[0:lastTask];
define usualPriority = 50 #, controllerPriority = 100 #, undertakerPriority = 101 #;

comment The number by which people know a task. Unlike a stack number it is never used again;
integer array mixNumber[0:lastTask];

comment The first task of its job;
integer array job[0:lastTask];
define isJob(t) = (state[t] != unused and job[t] = t) #;

comment The tree of tasks: each one's parent, first child and next sibling;
integer array parent, firstChild, nextSibling[0:lastTask];

comment The frame of its parent's stack that a child cannot outlive, as a displacement;
integer array criticalBlock[0:lastTask];

comment The coroutine to which a plain `continue` gives control;
integer array partner[0:lastTask];

comment The cycles that a task has run, up to its last switch;
real array cyclesRun[0:lastTask];

comment Flags of each task, which the defines below name;
integer array marks[0:lastTask];
define heldBit(t) = marks[t].[0:1] #,           % the operator has suspended it
       failedBit(t) = marks[t].[1:1] #,         % it has ended in failure, its own or an ancestor's
       afterNumberBit(j) = marks[j].[2:1] #,    % the last thing that the job read from channel 0 was a number
       coroutineBit(t) = marks[t].[3:1] #,      % it was started by `call`
       pointersBit(j) = marks[j].[4:1] #,       % the job has made a pointer, so freeing an array must look for those
       signalledBit(t) = marks[t].[5:1] #,      % its last wait for an event was ended by the event, and not by an alarm
       ownPriority(t) = marks[t].[15:8] #,      % plus one, while it runs with a priority that was lent to it
       machineOf(t) = marks[t].[35:20] #,       % the record of the encapsulated machine that it runs, or 0
       isHeld(t) = (heldBit(t) = 1) #, hasFailed(t) = (failedBit(t) = 1) #,
       isCoroutine(t) = (coroutineBit(t) = 1) #, hasPointers(j) = (pointersBit(j) = 1) #;

comment The row that newTask last gave out;
integer newestTask;

define tableIsFull = (userTasks > lastTask - firstUserTask) #;

comment Take a free row of the table, or give nobody if there is none. The search goes on from where it last ended;
integer procedure newTask;
  if tableIsFull then newTask := nobody
  else
  begin
    do newestTask := if newestTask < firstUserTask or newestTask = lastTask then firstUserTask else newestTask + 1
    until state[newestTask] = unused;
    userTasks := userTasks + 1;
    lastMixNumber := lastMixNumber + 1;
    mixNumber[newestTask] := lastMixNumber;
    clearTask(newestTask);
    newTask := newestTask
  end newTask;

comment Give back a row of the table;
procedure freeTask(t); value t; integer t;
begin
  state[t] := unused;
  userTasks := userTasks - 1
end freeTask;

comment The task after this one in a walk of its job's family tree, or nobody. The tree may be far deeper than control
        state has room to recurse;
integer procedure nextInJob(t); value t; integer t;
  if firstChild[t] != nobody then nextInJob := firstChild[t]
  else
  begin
    while parent[t] != nobody and nextSibling[t] = nobody do t := parent[t];
    if parent[t] != nobody then nextInJob := nextSibling[t]
  end nextInJob;

comment Reset a row of the task table to a job with no parent or children, which is in no queue yet;
procedure clearTask(t); value t; integer t;
begin
  state[t] := waiting; reason[t] := forMemory;
  job[t] := t;
  parent[t] := partner[t] := nobody;
  priority[t] := usualPriority;
  cyclesRun[t] := 0;
  marks[t] := heapOf[t] := 0;
  fate[t] := living
end clearTask;
