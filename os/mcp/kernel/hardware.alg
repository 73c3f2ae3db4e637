% What the microcode expects of an MCP. The three declarations must come first and in this order, since the microcode
% finds them at [1,2], [1,3] and [1,4].

comment A descriptor for each stack, by stack number;
word array stackVector[0:lastStack];

comment Every interrupt is a call of this procedure, on whichever stack was running. After a fault its EXIT runs the
        same operator again, so it returns only if it has dealt with the cause;
control procedure interrupt(p1, p2); value p1, p2; word p1, p2;
begin
  if signals(p1, operatorClass, presenceCause) then makePresent(address(p2))
  else if signals(p1, operatorClass, blockExitCause) then blockExit(callerOf(ownFrame) - stackBase)
  else if signals(p1, controlClass, stackLimitCause) then stretchStack
  else if signals(p1, controlClass, timerCause) then serveUnit(timer)
  else if p1.[ioClass:1] = 1 then serveUnit(p2)
  else if signals(p1, operatorClass, heapFullCause) then refillHeap(p2)
  else if signals(p1, operatorClass, goToCause) then gotosolver(p2)
  else if signals(p1, operatorClass, exponentUnderflowCause) then giveZero(p1, ownFrame)
  else hardwareFault(p1, ownFrame);
  if preemptionDue then preempt
end interrupt;

comment For each task, the address of what heap.alg knows of its job's heap, or 0 if that has none;
integer array heapOf[0:lastTask];

% The first parameter of an interrupt has one bit for its class, and one for its cause within that class.
define signals(p1, class, why) = (p1.[class:1] = 1 and p1.[why:1] = 1) #;

define lastUnit = 15 #;

% Registers, as RPRR reads them. D2 is the frame of whichever of this block's procedures is running.
define ownFrame = RPRR(2) #, stackBase = RPRR(37) #, topOfStack = RPRR(52) #;

% The cells of level 0 that the bootstrap fills in.
define segmentTableCell = RPRR(0) + 2 #, trunkCell = RPRR(0) + 3 #;

comment Work that keeps interrupts off for long counts its steps here, so that a debugger can tell it from a loop;
integer progress;
define noteProgress = progress := (progress + 1).[29:30] #;

define cyclesPerSecond = 5000000 #;
