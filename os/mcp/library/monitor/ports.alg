% The machine's ports, which behave as docs/machine.md says that real ones do.
%
% Most are answered from the monitor's own variables, with no operator that is itself sensitive. So they cost the same
% however many machines lie outside this one.

comment The registers of a unit: those behind its first four ports, and when its command is due;
define unitRegister(unit, k) = memory[machineUnits(m) + wordsPerUnit * (unit) + k] #,
       startOf(unit) = unitRegister(unit, addressPort(0)) #, countOf(unit) = unitRegister(unit, countPort(0)) #,
       placeOf(unit) = unitRegister(unit, positionPort(0)) #, commandOf(unit) = unitRegister(unit, commandPort(0)) #,
       dueOf(unit) = unitRegister(unit, wordsPerUnit - 1) #,
       isDisk(unit) = (unit >= systemPack and unit <= userPack) #,
       deviceLatency = 200 #, seekLatency = 5000 #;

comment The words of memory that a unit's transfer covers;
define wordsOf(unit) = (if isDisk(unit) or countOf(unit) = 0 then countOf(unit) else (countOf(unit) - 1) div 6 + 1) #;

comment One bit for each unit that has an interrupt pending, and for each that is due at some time;
integer pendingUnits, dueUnits;
define lowestUnit(units) = (LOG2(LAND(units, LNOT(units - 1))) - 1) #;

comment The first of those times, or never;
real soonest;

comment Set when a unit's command will be finished, or never, and find the soonest time again;
procedure setDue(unit, time); value unit, time; integer unit; real time;
begin
  integer rest;
  dueOf(unit) := time;
  dueUnits.[unit:1] := if time = never then 0 else 1;
  soonest := never;
  rest := dueUnits;
  while rest != 0 do
  begin
    unit := LOG2(rest) - 1; rest := DBRS(rest, unit);
    if soonest = never or dueOf(unit) < soonest then soonest := dueOf(unit)
  end
end setDue;

word procedure readPort(port); value port; integer port;
  if port = clockPort then
  begin
    word ticks;
    if elapsed <= largestInteger then ticks := elapsed
    else
    begin
      ticks.[47:24] := integert(elapsed / halfWordRange);
      ticks.[23:24] := integer(elapsed - halfWordRange * ticks.[47:24])
    end;
    readPort := ticks
  end
  else if port >= addressPort(keyboard) and port < addressPort(attention) then
  begin
    if port mod 8 <= commandPort(0) then readPort := unitRegister(port div 8, port mod 8)
    else if port mod 8 = capacityPort(0) then readPort := capacityOf(port div 8)
  end
  else if port = interruptPort and pendingUnits != 0 then
  begin
    integer unit;
    readPort := unit := lowestUnit(pendingUnits);
    pendingUnits := DBRS(pendingUnits, unit);
    lastSignOfLife := elapsed
  end
  else if port = memorySizePort then readPort := limit
  else if port = datePort then readPort := today - integert(elapsed / cyclesPerSecond);

procedure writePort(port, n); value port, n; integer port, n;
  if port = timerPort then
  begin
    pendingUnits := DBRS(pendingUnits, timer);
    if n != 0 or dueOf(timer) != never then setDue(timer, if n = 0 then never else elapsed + n)
  end
  else if port >= addressPort(keyboard) and port < addressPort(attention) then
  begin
    if port mod 8 < commandPort(0) then unitRegister(port div 8, port mod 8) := n
    else if port mod 8 = commandPort(0) then giveCommand(port div 8, n)
  end
  else if port = haltPort then noteHalt(n);

comment The machine has started a unit. Nothing is moved until the time that a real unit would take has passed;
procedure giveCommand(unit, command); value unit, command; integer unit, command;
begin
  integer words;
  if command > writeCommand then command := 0;
  commandOf(unit) := command;
  if unit = keyboard then listening := false;
  if isDisk(unit) or command = writeCommand then words := wordsOf(unit);
  if words > limit then words := limit;
  if unit = overlayDisk then words := words + seekLatency;
  setDue(unit, if command = 0 then never else elapsed + deviceLatency + words)
end giveCommand;

comment Finish every command that is due, and take note of whatever has been typed;
procedure settleUnits;
begin
  integer unit, rest;
  if soonest != never and soonest <= elapsed then rest := dueUnits;
  while rest != 0 do
  begin
    unit := lowestUnit(rest); rest := DBRS(rest, unit);
    if dueOf(unit) <= elapsed then
    begin
      setDue(unit, never);
      if unit = timer then pendingUnits := DBST(pendingUnits, timer)
      else if countOf(unit) = 0 or not isInside(startOf(unit), wordsOf(unit)) then finishCommand(unit, 0)
      else if unit = keyboard and commandOf(unit) = readCommand then listening := true
      else finishCommand(unit, moved(unit, commandOf(unit), base + startOf(unit), countOf(unit), placeOf(unit)))
    end
  end;
  if listening or breakWanted then attendKeyboard
end settleUnits;

comment A unit has moved so much, and now interrupts;
procedure finishCommand(unit, count); value unit, count; integer unit, count;
begin
  countOf(unit) := count; commandOf(unit) := 0;
  pendingUnits := DBST(pendingUnits, unit)
end finishCommand;

comment The machine is asleep until it has an interrupt. A wait that is shorter than our own sleep would be is skipped;
procedure awaitInterrupt;
begin
  define shortestRest = 20000 #;
  elapsed := elapsed - 1;                       % the microword that sleeps takes its one cycle afterwards
  settleUnits;
  while pendingUnits = 0 do
  begin
    if soonest = never and not listening then endMachine("idles, and nothing will ever wake it", noDetail);
    if soonest != never and soonest - elapsed < shortestRest then elapsed := soonest else sleepForMachine;
    settleUnits
  end;
  lastSignOfLife := elapsed := elapsed + 1
end awaitInterrupt;
