% Leaving frames early: for an exception, for a fault that the program may catch, or for a go to that has handlers to
% pass on its way.
%
% We go down the dynamic chain to the newest try statement, cut the stack back to it, and go to its handler with one word
% on top: the exception, or the go to's label. The handler tries its clauses, or runs what is to be done finally. If the
% word is not for it, it calls unwind again, and the search goes on from there.
%
% There are two ways to find a handler, and the compiler uses either. It may link each into the dynamic chain on entry to
% its statement, as a mark that is never entered. Or it may list the stretches of code that have one, in a table.

% An exception is a record on the heap. It keeps the places of the calls that it has left, for the report if nothing
% catches it. Of a deep recursion only the two ends are kept, since only those are shown.
define thrownObject(e) = e[0] #, thrownCause(e) = e[1] #, thrownDetail(e) = e[2] #, byStatement(e) = e[3] #,
       placesPassed(e) = e[4] #,
       placePassed(e, n) = e[5 + (if n < newestShown then n else newestShown + n mod oldestShown)] #,
       exceptionWords = 5 + newestShown + oldestShown #,
       isThrownObject(e) = (if RTAG(e) = operandTag then false else byStatement(e) = 1) #;

comment The program has try statements, and this many are to be in the table. Each takes three words, after the count;
procedure newhandlers(count); value count; integer count;
  handlerTable(ownHeap) := newRow(1 + 3 * count);

comment Add a stretch of code to the table. One that lies inside another must come first;
procedure addhandler(start, finish, handler); value start, finish, handler; word start, finish, handler;
begin
  integer entry; word table;
  table := handlerTable(heapOf[running]);
  entry := 1 + 3 * table[0]; table[0] := table[0] + 1;
  table[entry] := placeOfCode(start); table[entry + 1] := placeOfCode(finish); table[entry + 2] := handler
end addhandler;

define placeOfCode(pcw) = placeAt(segmentOf(pcw) - firstSegment[job[running]], syllableOf(pcw)) #;

comment The PCW of the table's innermost handler for a place, or zero;
word procedure handlerAt(place); value place; integer place;
begin
  integer entry; word table;
  table := handlerTable(heapOf[running]);
  if RTAG(table) != operandTag then
    for entry := extent(table) - 3 step -3 until 1 do
      if place >= table[entry] and place < table[entry + 1] then handlerAt := table[entry + 2]
end handlerAt;

word procedure newException(cause, detail); value cause, detail; word cause, detail;
begin
  word exception;
  newException := exception := ALOC(exceptionRecord, exceptionWords);
  thrownCause(exception) := cause; thrownDetail(exception) := detail
end newException;

comment A throw statement;
procedure throwobject(object); value object; word object;
begin
  word exception;
  CLAS(object);                                 % which faults if it is none
  exception := newException("uncaught exception", noDetail);
  thrownObject(exception) := object; byStatement(exception) := 1;
  unwind(exception, false)
end throwobject;

comment A fault has no object yet. There may be no room on the stack to make one, so the handler does that;
procedure throwFault(cause, detail); value cause, detail; word cause, detail;
  unwind(newException(cause, detail), false);

comment The object of what has come to a handler. That of a go to, or of a fault that has not been given one, is none;
word procedure objectthrown(why); value why; word why;
  if RTAG(why) = descriptorTag then objectthrown := thrownObject(why);

comment Whether what has come to a handler is a fault for which no object has been made yet;
Boolean procedure lacksobject(why); value why; word why;
  if RTAG(why) = descriptorTag then lacksobject := RTAG(thrownObject(why)) = operandTag;

word procedure giveobject(exception, object); value exception, object; word exception, object;
begin
  thrownObject(exception) := object;
  giveobject := object
end giveobject;

comment What a fault is called, as a text;
word procedure causeof(exception); value exception; word exception;
  causeof := textOfString(thrownCause(exception));

comment What its report would say besides, or notext;
word procedure detailof(exception); value exception; word exception;
  if isString(thrownDetail(exception)) then detailof := textOfString(thrownDetail(exception))
  else if RTAG(thrownDetail(exception)) = softwareTag then detailof := thrownDetail(exception);

comment Go on to the next handler with an exception or a label. If it has been to one already, the place of our caller is
        among those that it has passed. This never returns;
control procedure unwind(why, isAgain); value why, isAgain; word why; Boolean isAgain;
begin
  integer frame, last, place, callee, placeWithout; word handler;

  comment Go to a handler in this frame. Its word goes at the given address, and the newest mark is then at another;
  procedure land(handler, newest, top); value handler, newest, top; word handler; integer newest, top;
  begin
    leaveFramesAbove(frame);
    memory[top] := why;
    CUTS(handler, newest, top)
  end land;

  comment Keep the place of a call that an exception is leaving, for the report;
  procedure notePlace;
    if RTAG(why) != descriptorTag then
    else if isAgain then isAgain := false
    else
    begin
      placePassed(why, placesPassed(why)) := place;
      placesPassed(why) := placesPassed(why) + 1
    end notePlace;

  comment Move down to the frame that called this one, unless there is a handler among the marks that lie between them;
  procedure goDown;
  begin
    integer mark;
    mark := frame - df(memory[frame]);
    frame := callerOf(frame);
    while mark != frame do
    begin
      if isLabel(memory[mark + 1]) then land(memory[mark + 1], mark - df(memory[mark]), mark);
      mark := mark - df(memory[mark])
    end
  end goDown;

  last := if RTAG(why) = referenceTag then frameOfLabel(why) else stackBase + firstFrame;
  frame := ownFrame; placeWithout := -1;
  while frame > last do
  begin
    place := programPlace(running, frame, callee);
    callee := segmentOf(memory[frame + 1]);
    if place >= 0 then notePlace;
    goDown;
    comment A deep recursion comes to one place over and over, so the table is not searched twice for it;
    if place >= 0 and place != placeWithout then
    begin
      placeWithout := place; handler := handlerAt(place);
      if isLabel(handler) then land(handler, frame, frame + handler.lastCellBits + 1)
    end;
    noteProgress
  end;

  if RTAG(why) = referenceTag then
  begin
    handler := LODT(why);
    leaveFramesAbove(last);
    CUTS(handler, last, last + handler.lastCellBits)
  end;
  failWithoutHandler(thrownCause(why), why)
end unwind;

define isLabel(w) = (RTAG(w) = programTag and labelBit(w) = 1) #,
       leaveFramesAbove(frame) = release(running, frame - stackBase + 1, frame - stackBase) #;

comment The address of the frame on the stack in which a label's statement runs. If the label's cell is on the heap, that
        is the activation of the frame there;
integer procedure frameOfLabel(target); value target; word target;
  if stackNumber(target) = running then frameOfLabel := stackBase + displacement(target)
  else
  begin
    integer frame;
    frame := ownFrame;
    while not (isActivation(frame) and environment(memory[frame]) = environment(target)) do
      if df(memory[frame]) != 0 then frame := callerOf(frame)
      else failNoting("sequence error", "This label is in an object or a block that is not running now.");
    frameOfLabel := frame
  end frameOfLabel;

define isActivation(frame) = (memory[frame + 1].activationBits = 1) #;
