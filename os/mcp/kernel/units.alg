% Input and output. A unit does one transfer at a time, and interrupts when it is done. Meanwhile other tasks run.

comment The task that has each unit to itself, or nobody;
integer array unitUser[0:lastUnit];

comment How many units each task has. It is not ended until it has put them all back;
integer array holds[0:lastTask];

comment Since when other tasks have been waiting for each unit in vain, or never;
real array wantedSince[0:lastUnit];

define isBusy(unit) = (SCNI(commandPort(unit)) != 0) #;

comment Answer a unit's interrupt. Its queue has both the task whose transfer has ended and those that want the unit
        next, and each looks again at what it was waiting for;
procedure serveUnit(unit); value unit; integer unit;
  if unit = timer then timerExpired else if unit = attention then breakKey else wakeAll(unitQueue(unit));

comment Whether an interrupt is on its way that some task is waiting for;
Boolean procedure anyUnitAwaited;
begin
  integer unit;
  unit := keyboard;
  while unit < lastUnit and isEmpty(unitQueue(unit)) do unit := unit + 1;
  anyUnitAwaited := not isEmpty(unitQueue(unit))
end anyUnitAwaited;

comment We are about to wait for a task to give up its units. If it were left with a lower priority than ours, a busy
        task between the two could keep us both waiting for ever, and with us the console;
procedure lendPriority(t); value t; integer t;
  if priority[t] < priority[running] then
  begin
    if ownPriority(t) = 0 then ownPriority(t) := priority[t] + 1;
    priority[t] := priority[running];
    if state[t] = ready then wake(t)            % which moves it up the queue
  end lendPriority;

comment Sleep until a unit that is in use may have been given up;
procedure awaitFreeUnit(unit); value unit; integer unit;
begin
  if wantedSince[unit] = never then wantedSince[unit] := now;
  lendPriority(unitUser[unit]);
  sleepIn(unitQueue(unit), forUnit, unit);
  if unitUser[unit] = nobody then wantedSince[unit] := never
end awaitFreeUnit;

comment Wait until we have a unit to ourselves;
procedure claimUnit(unit); value unit; integer unit;
begin
  while unitUser[unit] != nobody do awaitFreeUnit(unit);
  unitUser[unit] := running;
  holds[running] := holds[running] + 1
end claimUnit;

comment Give a unit up. This does not return if the task was condemned while it had it.
        A task that sleeps only while it has the unit never uses up a slice, and the others would always find the unit
        taken. So once they have waited for a slice, it gives way here;
procedure releaseUnit(unit); value unit; integer unit;
begin
  vacateUnit(unit);
  if holds[running] = 0 then
  begin
    if fate[running] != living then die
    else if isHeld(running) then preempt
    else if wantedSince[unit] != never then
    begin
      if now - wantedSince[unit] >= timeSlice then
      begin
        wantedSince[unit] := never;
        preempt
      end
    end
  end
end releaseUnit;

comment Mark a unit as free. Both releaseUnit and the end of a task do this;
procedure vacateUnit(unit); value unit; integer unit;
begin
  integer t;
  t := unitUser[unit]; unitUser[unit] := nobody;
  holds[t] := holds[t] - 1;
  if holds[t] = 0 and ownPriority(t) != 0 then
  begin
    priority[t] := ownPriority(t) - 1; ownPriority(t) := 0
  end;
  wakeAll(unitQueue(unit))
end vacateUnit;

comment Start a transfer on a unit that is not busy. Disks count in words, and other units in characters;
procedure startTransfer(unit, command, start, count, position); value unit, command, start, count, position;
  integer unit, command, start, count, position;
begin
  SCNO(addressPort(unit), start);
  SCNO(countPort(unit), count);
  SCNO(positionPort(unit), position);
  SCNO(commandPort(unit), command)
end startTransfer;

comment Sleep until a unit has finished its transfer;
procedure awaitUnit(unit); value unit; integer unit;
  while isBusy(unit) do sleepIn(unitQueue(unit), forUnit, unit);

comment Read from a disk that we have claimed, into memory that will stay put while we sleep;
procedure readDisk(unit, start, count, position); value unit, start, count, position;
  integer unit, start, count, position;
begin
  startTransfer(unit, readCommand, start, count, position);
  awaitUnit(unit)
end readDisk;

comment Do a transfer on a unit that no other task uses, and give how much was moved;
control integer procedure transfer(unit, command, start, count, position); value unit, command, start, count, position;
  integer unit, command, start, count, position;
begin
  startTransfer(unit, command, start, count, position);
  while isEmpty(readyQueue) and isBusy(unit) do ;                   % it is over sooner than we could sleep and be woken
  awaitUnit(unit);
  transfer := SCNI(countPort(unit))
end transfer;
