% The monitor, which runs an encapsulated machine. docs/encapsulation.md is its manual.
%
% RUNM gives the machine the processor, and its operators run on the microcode as ours do. When one of them reaches for
% a port, sleeps or writes to the microstore, the host traps and RUNM ends. The monitor does in the machine's memory what
% the device would have done, and enters it again.
%
% Nothing that comes from the machine is trusted. Its addresses are checked against its limit, and its words lose their
% tags before they touch our stack. The monitor runs in normal state, so it takes its turn like any other task.

comment Run an encapsulated machine until it halts, and give its exit status. It has so many words of memory, and boots
        to its console, on channels 0 to 2. Its system is one that `--inner-os` has named, or with "" the running one.
        Its user's pack is the file with this title, or with "" a file that is named after the job. If its MCP fails,
        that is a fault;
integer procedure encapsulate(words, system, title); value words; integer words; string system, title;
begin
  integer file, m, i;
  words := integer(words);
  if words < leastMachineWords then failNoting("invalid operand", "A machine has at least 32,768 words of memory.");
  if stringLength(system) > longestName or stringLength(title) > longestName then
    failNoting("invalid operand", "A name has at most 48 characters.");
  file := systemCalled(system);
  if file = 0 then failNoting("no such system", "The systems are \"\" and the folders that --inner-os has named.");
  m := machineOfCaller(words, file);
  if m = 0 then failNoting("out of memory", "There is no stretch of memory as large as this machine.");
  for i := 0 step 1 until stringLength(title) - 1 do titleCharacter(m, i) := stringCharacter(title, i);
  encapsulate := superviseMachine
end encapsulate;

private include "monitor/systems.alg";

private define titleCharacter(m, i) = characterFrom(machineTitle(m), i) #,
               machineFailed = 2 #;

comment Run the running task's machine on devices that it shares with us;
private integer procedure superviseMachine;
begin
  integer m, status;
  m := machineRunBy(running);
  fillWords(machineMemory(m), machineCell(m, limitCell), 0);       % or it could read what other jobs have left there
  superviseMachine := status := monitor(m, 0);
  if status = machineFailed then fail("an encapsulated machine has failed")
end superviseMachine;

comment For `--encapsulate`: give one machine all our devices and nearly all our memory, which no job has used yet. A
        stage is three words of the job pack: the system, the size of memory, and the machine's own stage or 0. The
        machine is never freed, so that a debugger can look at it after it has halted;
private procedure dedicateMachine(stage); value stage; integer stage;
begin
  integer m;
  saveRoom := saveRoom + longestUnpagedRow;     % we will have no rows
  m := newMachine(running, packWord(stage + 1), packWord(stage));
  if m = 0 then fail("out of memory");
  machineCell(m, dedicatedCell) := 1;
  if monitor(m, stage) != 0 then exitStatus := 1
end dedicateMachine;

comment Run a machine, and give the status that it halts with, or machineFailed after a report. With no stage, its
        devices are shared;
private integer procedure monitor(m, stage); value m, stage; integer m, stage;
begin
  integer record, base, limit, system, allowed;

  comment The machine's own clock. It counts only the cycles that the machine runs or sleeps for, so its timer and its
          devices keep the time that they would on a real machine;
  real elapsed;

  define cell(k) = memory[record + k] #, dedicated = (stage != 0) #,
         isInside(start, count) = (start <= limit and count <= limit - start) #;

  include "monitor/ports.alg";
  include "monitor/typing.alg";
  include "monitor/transfers.alg";
  include "monitor/relay.alg";
  include "monitor/failures.alg";

  comment The microstore is the one thing that all machines share. Only if the operator has said so may a machine have
          the part that the firmware leaves free, and it never has the firmware's part;
  Boolean hasMicrostore;
  procedure writeMicrostore(microaddress, start); value microaddress, start; integer microaddress, start;
  begin
    if not hasMicrostore then
    begin
      if not packLendsMicrostore then
        endMachine("tried to load microcode", "An encapsulated machine may do that only with --lend-microstore.");
      claimMicrostore(microstoreWords - firmwareWords);
      hasMicrostore := true
    end;
    if microaddress < firmwareWords or microaddress >= microstoreWords or not isInside(start, packedWords) then
      endMachine("tried to write outside the microstore that it was lent", noDetail);
    DEXI;
    WMIC(microaddress, base + start)
  end writeMicrostore;

  comment A word of the machine's memory, as an operand;
  word procedure innerWord(place); value place; integer place;
  begin
    DEXI;
    if place >= 0 and place < limit then innerWord := STAG(memory[base + place], operandTag)
  end innerWord;

  record := machineRecord(m); base := cell(baseCell); limit := cell(limitCell); system := cell(systemCell);
  progressCell := progressCellOf(system); freeWordsCell := freeWordsCellOf(system);
  if not dedicated then choosePack;
  while true do
  begin
    allowed := (if soonest != never and soonest < nextCheck then soonest else nextCheck) - elapsed;
    cell(allowanceCell) := if allowed > 0 then allowed else 0;
    cell(pendingCell) := pendingUnits;
    RUNM(record);
    elapsed := elapsed + cell(usedCell);
    case cell(trapCell) of
    begin
      begin                                                                         % preemptionTrap
        settleUnits;
        if elapsed >= nextCheck then checkForLoop
      end;
      cell(answerCell) := if cell(portCell) = 7 then nesting + 1 else readPort(cell(portCell));                                 % inputTrap
      writePort(cell(portCell), cell(valueCell));                                   % outputTrap
      awaitInterrupt;                                                               % sleepTrap
      writeMicrostore(cell(portCell), cell(valueCell));                             % microstoreTrap
      endMachine("is so damaged that it cannot take an interrupt", noDetail)        % doubleAlarmTrap
    end
  end;
ended:
  monitor := haltStatus
end monitor;

comment How many machines lie outside this one;
control integer procedure nesting;
  nesting := SCNI(7);
