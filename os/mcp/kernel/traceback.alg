% The report on a task that has failed: the cause, the line, and the calls that led there.
%
% The RCWs in its stack say where each call was made, and the line tables in its code file say what those places are.
% The MCP's own frames are passed over, so a fault inside a system call is reported at the program's line.

% A row of a line table is three words. Texts are given by their positions on the job pack.
define rowWordsOnPack = 3 #,
       rowStart(row) = packWord(row).[47:16] #, rowLine(row) = packWord(row).[23:24] #,
       rowIsBlock(row) = (packWord(row).[31:1] = 1) #, rowIsAdapter(row) = (packWord(row).[30:1] = 1) #,
       rowRoutine(row) = packWord(row + 1).[47:24] #, rowFile(row) = packWord(row + 1).[23:24] #,
       rowText(row) = packWord(row + 2) #;

% Of a deep recursion only the two ends are shown.
define newestShown = 10 #, oldestShown = 5 #;

% A place in a program is one number, made of a segment and a syllable. Its segments count from its own first one.
define placeAt(segment, syllable) = (65536 * (segment) + syllable) #,
       placeSegment(place) = place.[31:16] #, placeSyllable(place) = place.[15:16] #;

comment Where in t's program the frame at this address returns to, or -1 if it returns into the MCP. The callee is the
        segment that the frame above it returns to;
integer procedure programPlace(t, frame, callee); value t, frame, callee; integer t, frame, callee;
begin
  integer segment, syllable; word back;
  comment Under an interpreter lies its guest, whose place is the program counter and not the return address;
  back := memory[frame + (if isCounter(memory[frame + ipCounter]) then ipCounter else 1)];
  segment := segmentOf(back) - firstSegment[job[t]];
  syllable := syllableOf(back);
  comment An interrupt returns to the operator that it struck, but a call to the one after;
  if callee != segmentOf(LODT(name(interrupt))) and syllable > 0 then syllable := syllable - 1;
  programPlace := if segment >= 0 and segment < segmentCount[job[t]] then placeAt(segment, syllable) else -1
end programPlace;

comment For the undertaker: print the report on a dead task, whose stack is still as it was;
procedure report(t); value t; integer t;
begin
  integer places, passed; Boolean headed, withinBlock; word exception;

  comment Visit each place in the program that t's stack would return to, newest first;
  procedure walk(counting); value counting; Boolean counting;
  begin
    integer frame, callee, place;
    frame := newestMark(t);
    while df(memory[frame]) != 0 do
    begin
      place := programPlace(t, frame, callee);
      if place >= 0 then
      begin
        if counting then places := places + 1 else show(placeSegment(place), placeSyllable(place))
      end;
      callee := segmentOf(memory[frame + 1]);
      frame := callerOf(frame)
    end
  end walk;

  comment The frames that an exception has left are gone, but it has kept their places;
  procedure showPlacesOf(exception); value exception; word exception;
  begin
    integer n;
    places := placesPassed(exception);
    for n := 0 step 1 until places - 1 do
      show(placeSegment(placePassed(exception, n)), placeSyllable(placePassed(exception, n)))
  end showPlacesOf;

  comment Print the line of the traceback for one place, unless that is in the middle of a deep recursion;
  procedure show(segment, syllable); value segment, syllable; integer segment, syllable;
  begin
    integer row;
    comment However deep a library's calls are, the report begins at the program's newest line;
    if not headed and passed = newestShown - 1 then
    begin
      places := places - passed; passed := 0
    end;
    passed := passed + 1;
    if passed <= newestShown or passed > places - oldestShown then
    begin
      row := rowAtPlace(codeFile[job[t]], segment, syllable);
      if row != 0 then
      begin
        if not rowIsAdapter(row) then
        begin
          if not headed then heading(row);
          if not withinBlock then sayCall(row)
        end;
        withinBlock := rowIsBlock(row)
      end
    end
    else if passed = places - oldestShown then
    begin
      say("  ... "); sayInteger(passed - newestShown); say(" more calls\n");
      withinBlock := false
    end
  end show;

  comment Print the cause, and the line at which it arose if a row of a line table is given;
  procedure heading(row); value row; integer row;
  begin
    headed := true;
    say(causeOfDeath[t]);
    if isThrownObject(exception) then
    begin
      say(" of "); sayClassOf(thrownObject(exception), t)
    end;
    if RTAG(detailOfDeath[t]) = operandTag then
    begin
      say(" "); putReal(supervisor, detailOfDeath[t])
    end;
    if row != 0 then sayWhere(row);
    say("\n");
    if isString(detailOfDeath[t]) then
    begin
      say("  "); say(detailOfDeath[t]); say("\n")
    end
    else if RTAG(detailOfDeath[t]) = softwareTag then
    begin
      say("  "); putText(supervisor, detailOfDeath[t]); say("\n")
    end;
    if fate[t] = deadlocked then sayWait(t)
  end heading;

  if isException(detailOfDeath[t]) then
  begin
    exception := detailOfDeath[t]; detailOfDeath[t] := thrownDetail(exception);
    showPlacesOf(exception)
  end
  else
  begin
    walk(true);
    walk(false)
  end;
  if not headed then heading(0);
  if parent[t] != nobody then
  begin
    say("  in task "); sayInteger(mixNumber[t]); say(", started by task "); sayInteger(mixNumber[parent[t]]); say("\n")
  end
end report;

comment The word after an object's MSCW is a place in the code of its class;
procedure sayClassOf(object, t); value object, t; word object; integer t;
begin
  word place;
  place := LDAT(object, 1);
  sayPackText(rowRoutine(rowAtPlace(codeFile[job[t]], segmentOf(place) - firstSegment[job[t]], syllableOf(place) - 1)))
end sayClassOf;

comment Say what a deadlocked task was waiting for;
procedure sayWait(t); value t; integer t;
begin
  say("  Task "); sayInteger(mixNumber[t]); say(" waits for ");
  if reason[t] = forEvent then say("an event that no task is left to cause")
  else if reason[t] = forLock then
  begin
    say("a lock that task "); sayInteger(lockHolder(LODT(LODT(lockAwaited[t])))); say(" holds")
  end
  else if reason[t] = forPartner then say("a coroutine to continue it")
  else if reason[t] = forTask then
  begin
    say("task "); sayInteger(mixNumber[awaited[t]]); say(" to end")
  end
  else say("memory");
  say(".\n")
end sayWait;

comment The position of the row that covers a syllable, found by halving, or 0 if the segment has no rows;
integer procedure rowAtPlace(file, segment, syllable); value file, segment, syllable; integer file, segment, syllable;
begin
  integer first, count, half; word table;
  table := packWord(descriptorsOf(file) + segmentCountOf(file) + segment);
  first := table.[31:32]; count := table.[47:16];
  while count > 1 do
  begin
    half := count div 2;
    if rowStart(first + half * rowWordsOnPack) <= syllable then
    begin
      first := first + half * rowWordsOnPack; count := count - half
    end
    else count := half
  end;
  if count > 0 then rowAtPlace := first
end rowAtPlace;

procedure sayLine(row); value row; integer row;
begin
  sayPackText(rowFile(row)); say(":"); sayInteger(rowLine(row))
end sayLine;

% Reports go to the supervisor's printer, which is channel 2.
define say(text) = putString(supervisor, text) #, sayInteger(n) = putInteger(supervisor, n) #,
       sayPackText(position) = putPackText(supervisor, position) #;

% The end of a report's heading, with the text of the line, and one line of its list of calls.
define sayWhere(row) =
         begin
           say(" at "); sayLine(row); say("\n  "); sayInteger(rowLine(row)); say(" | "); sayPackText(rowText(row))
         end #,
       sayCall(row) = begin say("  in "); sayPackText(rowRoutine(row)); say(", "); sayLine(row); say("\n") end #;

comment Write a text of the job pack, which is its length and then its characters;
procedure putPackText(unit, position); value unit, position; integer unit, position;
begin
  integer count, i; word packed;
  count := packWord(position);
  for i := 0 step 1 until count - 1 do
  begin
    if i mod 6 = 0 then packed := packWord(position + 1 + i div 6);
    put(unit, characterOf(packed, i mod 6))
  end
end putPackText;
