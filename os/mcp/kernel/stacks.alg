% Making stacks, and stretching them.
%
% No word in a stack holds an address in a stack: links are distances, or a stack number and a displacement. So a stack
% can be moved by copying it and changing its entry in the stack vector.

define newStackWords = 512 #, leastStretch = 256 #, largestStack = 65536 #,
       stackReserve = 256 #;                    % beyond LOSR, for control state, in which overflow is not noticed

% A new stack has a TOSCW, then a frame with nothing in it, then the frame of the task's own procedure.
define bottomFrame = 1 #, firstFrame = 3 #;

comment The area into which the scheduler is to move the stack that has just left the processor, or 0;
integer largerStack;

procedure openStackVector;
  stackVector[trunk] := memory[trunkCell];

comment Enter an area in the stack vector. The length that it has there leaves out the reserve, and becomes LOSR;
procedure setStack(t, area); value t, area; integer t, area;
  stackVector[t] := rowAt(area, areaSize(area) - stackReserve);

comment The displacement of the last word of a stack that is not running, and the address of its newest mark;
define stackTop(t) = displacement(memory[address(stackVector[t])]) #,
       wordsInUse(t) = (1 + (if t = running then topOfStack - stackBase else stackTop(t))) #,
       newestMark(t) = (address(stackVector[t]) + stackTop(t) - df(memory[address(stackVector[t])])) #;

comment Write an entered MSCW and an RCW at an address;
procedure buildFrame(frame, below, level, staticLink, returnTo); value frame, below, level, staticLink, returnTo;
  integer frame, below, level, staticLink; word returnTo;
begin
  word mscw;
  enteredBit(mscw) := 1; environment(mscw) := staticLink; lexicalLevel(mscw) := level; df(mscw) := frame - below;
  memory[frame] := STAG(mscw, controlTag);
  memory[frame + 1] := STAG(codePlace(returnTo), controlTag)
end buildFrame;

comment Make a stack look as if its task had called a procedure and been switched out before the first operator. When
        the procedure returns, it is into endOfTask. The parameters are copied from memory;
procedure buildStack(t, area, pcw, staticLink, parameters, count); value t, area, pcw, staticLink, parameters, count;
  integer t, area, staticLink, parameters, count; word pcw;
begin
  integer mcp, top; word toscw;
  mcp := environment(name(running));
  top := firstFrame + 2 + count;
  buildFrame(area + bottomFrame, area + bottomFrame, 2, mcp, 0);
  buildFrame(area + firstFrame, area + bottomFrame, lexicalLevel(pcw), staticLink, LODT(name(endOfTask)));
  copyWords(area + firstFrame + 2, parameters, count);
  buildFrame(area + top, area + firstFrame, 2, mcp, pcw);           % switchTo's

  displacement(toscw) := top + 1; df(toscw) := 1; lexicalLevel(toscw) := 2; controlBit(toscw) := 1;
  memory[area] := STAG(toscw, controlTag);
  setStack(t, area)
end buildStack;

comment Start one of the MCP's own tasks, which runs a procedure that never returns;
procedure startSystemTask(t, body, rank); value t, body, rank; integer t, rank; word body;
begin
  clearTask(t);
  priority[t] := rank;
  lineBuffer[t] := allocate(firstLineWords, saveArea, t);          % now, since memory may be full when it is wanted
  buildStack(t, allocate(newStackWords, saveArea, t), LODT(body), environment(body), 0, 0);
  makeReady(t)
end startSystemTask;

comment The running stack has reached LOSR. Double it if there is room, and otherwise take what there is. We cannot
        move the stack that we stand on, so we ask the scheduler to, at the head of the queue;
procedure stretchStack;
begin
  integer size, wanted, area;
  size := extent(stackVector[running]) + stackReserve;
  if size >= largestStack then fail("stack overflow");
  wanted := if 2 * size < largestStack then 2 * size else largestStack;
  while gaveWayForSaveArea(wanted) do ;
  area := allocate(wanted, saveArea, job[running]);
  while area = 0 and wanted >= size + 2 * leastStretch do
  begin
    wanted := (wanted + size) div 2;
    area := allocate(wanted, saveArea, job[running])
  end;
  comment If the stack already has an eighth of memory, the fault is its own recursion and not a shortage of memory;
  if area = 0 and 8 * size > memorySize and not waitingMayHelp(savedWords, wanted) then fail("stack overflow")
  else if area = 0 then memoryShortage(wanted)  % if it returns, the interrupt comes again
  else
  begin
    largerStack := area;
    insertAfter(readyQueue, running); state[running] := ready;
    switchTo(trunk)
  end
end stretchStack;

comment For the scheduler: move a stack into the area that stretchStack has found for it;
procedure moveStack(t); value t; integer t;
begin
  integer old;
  old := address(stackVector[t]);
  copyWords(largerStack, old, stackTop(t) + 1);
  setStack(t, largerStack);
  if areaSize(largerStack) > largestStack then extent(stackVector[t]) := largestStack - stackReserve;
  free(old);
  largerStack := 0
end moveStack;
