% Characters out. Each task gathers a line, and writes it whole, so that the lines of several tasks do not mingle.

comment A task's unfinished line: its save area or 0, its length, and the unit that it is for;
integer array lineBuffer, lineLength, lineUnit[0:lastTask];
define firstLineWords = 32 #, longestLineWords = 8192 #;

comment The mix number of the job whose unfinished line was the last thing that a unit wrote, or 0;
integer array midLine[0:lastUnit];

comment A line feed, for a unit to write from;
word array lineFeedBuffer[0:0];

comment Add a character to the running task's line, which is written when it ends. A unit beyond the last is a file;
control procedure put(unit, c); value unit, c; integer unit, c;
begin
  integer n;
  if lineUnit[running] != unit then
  begin
    if unit > lastUnit then
    begin
      putInFile(unit - unitOfHandle(0), c, 1);
      go to done
    end;
    flushLine(running);
    lineUnit[running] := unit
  end;
  if lineBuffer[running] = 0 then lineBuffer[running] := obtain(firstLineWords)
  else if lineLength[running] = 6 * areaSize(lineBuffer[running]) then lengthenLine;
  n := lineLength[running];
  characterFrom(lineBuffer[running], n) := c;
  lineLength[running] := n + 1;
  if c = lineFeed then flushLine(running);
done:
end put;

comment The line has filled its buffer. If it cannot have a larger one, it goes out in pieces;
procedure lengthenLine;
begin
  integer old, area;
  old := lineBuffer[running];
  if 2 * areaSize(old) <= longestLineWords then area := allocate(2 * areaSize(old), saveArea, job[running]);
  if area = 0 then flushLine(running)
  else
  begin
    copyWords(area, old, areaSize(old));
    free(old);
    lineBuffer[running] := area
  end
end lengthenLine;

comment Write to a unit that we have claimed. If no other task could use the processor meanwhile, we keep it and wait
        for the interrupt ourselves, which takes far less than to sleep and be woken;
procedure writeCharacters(unit, start, count); value unit, start, count; integer unit, start, count;
begin
  integer finished;
  SCNO(addressPort(unit), start);
  SCNO(countPort(unit), count);
  SCNO(commandPort(unit), writeCommand);
  if isEmpty(readyQueue) then
  begin
    IDLE;
    finished := SCNI(interruptPort);
    serveUnit(finished)
  end;
  if finished != unit then awaitUnit(unit)
end writeCharacters;

comment Write what a task has of a line. Another job's unfinished line is ended first;
control procedure flushLine(t); value t; integer t;
  if lineLength[t] > 0 then
  begin
    integer unit, n;
    unit := lineUnit[t]; n := lineLength[t];
    claimUnit(unit);
    if midLine[unit] != 0 and midLine[unit] != writerOf(t) then
    begin
      characterOf(lineFeedBuffer[0], 0) := lineFeed;
      writeCharacters(unit, address(lineFeedBuffer), 1)
    end;
    writeCharacters(unit, lineBuffer[t], n);
    midLine[unit] := if characterFrom(lineBuffer[t], n - 1) = lineFeed then 0 else writerOf(t);
    lineLength[t] := 0;
    releaseUnit(unit)
  end flushLine;

comment Who a line belongs to, as midLine has it. The MCP's own tasks have no mix numbers;
define writerOf(t) = (if t < firstUserTask then -t else mixNumber[job[t]]) #;

comment When there is only one task, no other output can be mixed into its line. So what each call writes is shown at
        once;
define showIfAlone = if userTasks = 1 and scheduledJobs = 0 then flushLine(running) #;

comment Coroutines take turns at one line, so it is handed on with control;
procedure exchangeLines(t, u); value t, u; integer t, u;
begin
  integer kept;
  kept := lineBuffer[t]; lineBuffer[t] := lineBuffer[u]; lineBuffer[u] := kept;
  kept := lineLength[t]; lineLength[t] := lineLength[u]; lineLength[u] := kept;
  kept := lineUnit[t]; lineUnit[t] := lineUnit[u]; lineUnit[u] := kept
end exchangeLines;

procedure putString(unit, s); value unit, s; integer unit; word s;
begin
  integer count, i; word packed;
  count := stringLength(s);
  for i := 0 step 1 until count - 1 do
  begin
    if i mod 6 = 0 then packed := stringWord(s, 1 + i div 6);
    put(unit, characterOf(packed, i mod 6))
  end
end putString;

procedure putInteger(unit, n); value unit, n; integer unit, n;
  if n < 0 then
  begin
    put(unit, minusSign); putInteger(unit, -n)
  end
  else
  begin
    if n >= 10 then putInteger(unit, n div 10);
    put(unit, digitZero + n mod 10)
  end putInteger;
