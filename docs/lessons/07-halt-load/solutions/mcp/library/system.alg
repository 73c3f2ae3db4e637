% Ending a program, and what it can learn about the system.

comment End the program, with all its tasks. This is not a fault;
procedure stop;
  stopJob;

private control procedure stopJob;
begin
  condemn(job[running], finished, noDetail);
  endOfTask
end stopJob;

comment End the running task with a report that gives this text and this number;
procedure fault(text, x); value x; string text; real x;
  if isString(text) then failNoting(text, x) else fail("invalid operand");

comment The running task's mix number;
integer procedure myself;
  myself := mixNumber[running];

comment The cycles since halt/load;
control real procedure clock;
  clock := now;

comment The cycles that the running task has had;
control real procedure processortime;
  processortime := cyclesRun[running] + (now - sliceStart);

comment The words that could be had for arrays, in memory and on the overlay disk. Code does not count against it;
control integer procedure freememory;
begin
  integer area, words;
  words := (sectorCount - 1 - takenSectors) * sectorWords;
  for area := firstArea, areaAfter(area) while area != lastArea do
    if areaKind(area) = freeArea or areaKind(area) = codeArea then words := words + areaSize(area) + linkWords;
  freememory := words
end freememory;

comment How many presence interrupts there have been since halt/load, in all tasks;
integer procedure presences;
  presences := presenceInterrupts;

comment n, or the nearer of the two limits if it is not between them;
integer procedure clamp(n, low, high); value n, low, high; integer n, low, high;
  if n < low then clamp := low else if n > high then clamp := high else clamp := n;

comment The words in the caller's stack. In control state the stack cannot be moved between the two readings;
control integer procedure stackwords;
  stackwords := topOfStack - stackBase;

comment How many frames the calling program has on its stack;
control integer procedure calldepth;
begin
  integer frame, count;
  frame := callerOf(ownFrame);
  while df(memory[frame]) != 0 do
  begin
    count := count + 1;
    frame := callerOf(frame)
  end;
  calldepth := count
end calldepth;
