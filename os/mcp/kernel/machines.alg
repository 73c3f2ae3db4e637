% Making room for encapsulated machines. library/monitor.alg runs them.
%
% A machine is one save area. Its memory comes last, so that all the rest lies beyond its reach:
%
%     the link word of something owned
%     the record that the host exchanges the processor's state with
%     the name of the file that is its user's pack
%     the registers of its units
%     a buffer, for talking to the compiler
%     its memory

define leastMachineWords = 32768 #, wordsPerUnit = 5 #, relayWords = 4096 #,
       machineRecord(m) = (m + 1) #,
       machineTitle(m) = (machineRecord(m) + machineRecordWords) #,
       machineUnits(m) = (machineTitle(m) + nameWords) #,
       machineBuffer(m) = (machineUnits(m) + wordsPerUnit * (attention + 1)) #,
       machineMemory(m) = (machineBuffer(m) + relayWords) #,
       machineCell(m, cell) = memory[machineRecord(m) + cell] #;

define machineRunBy(t) = (machineOf(t) - 1) #;

comment A machine for a task, switched off, or 0 if there is no room. No other job is ended to make the room;
control integer procedure newMachine(t, words, system); value t, words, system; integer t, words, system;
begin
  integer m;
  if words < memorySize then m := allocate(machineMemory(0) + words, saveArea, job[t]);
  if m != 0 then
  begin
    fillWords(m, machineBuffer(0), 0);
    machineCell(m, baseCell) := machineMemory(m); machineCell(m, limitCell) := words;
    machineCell(m, systemCell) := system;
    machineCell(m, microaddressCell) := haltLoadVector;
    machineOf(t) := machineRecord(m)
  end;
  newMachine := m
end newMachine;

comment The same for the running task. It belongs to the calling procedure;
control integer procedure machineOfCaller(words, system); value words, system; integer words, system;
begin
  integer m;
  machineOfCaller := m := newMachine(running, words, system);
  if m != 0 then acquire(m, ownedMachine, callerOf(ownFrame) - stackBase)
end machineOfCaller;

comment Start a job that is only the monitor of a new machine. Give its task, held, or nobody if there is no room;
control integer procedure startMachineJob(words, system); value words, system; integer words, system;
begin
  integer t, m, area;
  if not mixIsFull then t := newTask;
  if t != nobody then area := allocate(newStackWords, saveArea, t);
  if area != 0 then m := newMachine(t, words, system);
  if m != 0 then
  begin
    ownedKind(m) := ownedMachine; ownedBy(m) := t; owned[t] := m;
    codeFile[t] := system; firstSegment[t] := segmentCount[t] := 0;
    taskCount[t] := 1;
    buildStack(t, area, LODT(name(superviseMachine)), environment(name(running)), 0, 0);
    heldBit(t) := 1;
    wake(t);
    startMachineJob := t
  end
  else
  begin
    if area != 0 then free(area);
    if t != nobody then freeTask(t)
  end
end startMachineJob;
