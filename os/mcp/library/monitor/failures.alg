% Noticing that the machine's MCP has failed, and saying where. Its stack may be wrecked, so every link is checked.

comment What the monitor gives as its result;
integer haltStatus;

comment When to look next at whether the machine has interrupts off, and when it last had them on or made progress;
real nextCheck, lastSignOfLife;

comment The addresses of two variables of its MCP that change while it does useful work, and their values at the last look;
integer progressCell, freeWordsCell;
word lastProgress, lastFreeWords;

define checkInterval = 4194304 #, longestWithoutInterrupts = 134217728 #, mostFramesShown = 12 #,
       shortCheckInterval = 65521 #;            % a prime, so that the looks do not keep step with a loop

comment One look often finds interrupts off by chance. So from then on we look often, until one finds them on;
procedure checkForLoop;
  if controlBit(cell(savedPCell)) = 0 then
  begin
    lastSignOfLife := elapsed; nextCheck := elapsed + checkInterval
  end
  else
  begin
    word newProgress, newFreeWords;
    newProgress := innerWord(progressCell); newFreeWords := innerWord(freeWordsCell);
    if not SAME(newProgress, lastProgress) or not SAME(newFreeWords, lastFreeWords) then lastSignOfLife := elapsed;
    if elapsed - lastSignOfLife > longestWithoutInterrupts then endMachine("loops with interrupts off", noDetail);
    lastProgress := newProgress; lastFreeWords := newFreeWords;
    nextCheck := elapsed + shortCheckInterval
  end checkForLoop;

comment The machine has written to its halt port. Only its MCP's own way of shutting down is no failure;
procedure noteHalt(status); value status; integer status;
begin
  define isOf(class) = (status.[class:1] = 1) #, alarmIs(cause) = (status.[cause:1] = 1) #;
  if status <= 1 and segmentOf(cell(savedStartCell)) = shutDownSegmentOf(system) then
  begin
    haltStatus := status;
    go to ended
  end;
  if status <= 1 then endMachine("has halted", noDetail);
  if not isOf(operatorClass) and not isOf(alarmClass) then endMachine("has failed one of its own checks", noDetail);

  beginReport("has faulted: ");
  if isOf(alarmClass) then
    say(if alarmIs(invalidAddressCause) then invalidAddressName
        else if alarmIs(stackUnderflowCause) then stackUnderflowName
        else if alarmIs(loopCause) then loopName else unknownOperatorName)
  else
    case LOG2(status.operatorFaultBits) of
    begin
      say("an unknown cause");
      withEachFaultName(say)
    end;
  endReport(true, noDetail)
end noteHalt;

comment Report that the machine's MCP has done something, and leave the monitor;
procedure endMachine(deed, advice); value deed, advice; word deed, advice;
begin
  beginReport(deed);
  endReport(false, advice)
end endMachine;

procedure beginReport(deed); value deed; word deed;
begin
  if inLine and (inBackground or lineUnit[running] = supervisor) then put(lineUnit[running], lineFeed);
  if attended then endPrinterLine;
  say("the encapsulated MCP "); say(deed)
end beginReport;

comment Name the line and the calls that led to it. After a fault, the interrupt procedure's own calls would only distract;
procedure endReport(afterFault, advice); value afterFault, advice; Boolean afterFault; word advice;
begin
  integer handler, shown; Boolean withinBlock;

  comment Show the places that the machine's stack would return to, or only those beneath the interrupt procedure;
  procedure walk(skipping); value skipping; Boolean skipping;
  begin
    define mostPassed = 1000 #;                 % since the links may go round in a circle
    integer frame, back, passed; word place, mark;
    place := if cell(trapCell) = preemptionTrap then cell(savedPCell) else cell(savedStartCell);
    frame := address(cell(savedFCell));
    while frame >= 0 and shown < mostFramesShown and passed < mostPassed do
    begin
      mark := innerWord(frame);
      if enteredBit(mark) = 1 or df(mark) = 0 then
      begin
        if not skipping then show(segmentOf(place), syllableOf(place) - back);
        back := if segmentOf(place) = handler then 0 else 1;       % an interrupt returns to the operator that it struck
        skipping := skipping and back = 1;
        place := innerWord(frame + 1)
      end;
      frame := if df(mark) = 0 or lexicalLevel(mark) = 1 then -1 else frame - df(mark);
      passed := passed + 1
    end
  end walk;

  procedure show(segment, syllable); value segment, syllable; integer segment, syllable;
  begin
    integer row;
    if segment < segmentCountOf(system) and syllable >= 0 then row := rowAtPlace(system, segment, syllable);
    if row != 0 then
    begin
      if shown = 0 then
      begin
        sayWhere(row);
        endHeading
      end;
      if not withinBlock then sayCall(row);
      withinBlock := rowIsBlock(row);
      shown := shown + 1
    end
  end show;

  procedure endHeading;
  begin
    say("\n");
    if isString(advice) then
    begin
      say("  "); say(advice); say("\n")
    end
  end endHeading;

  handler := segmentOf(innerWord(address(cell(savedD1Cell)) + cellOffset(name(interrupt))));
  if not SAME(cell(savedStartCell), 0) then
  begin
    if afterFault then walk(true);
    if shown = 0 then walk(false)
  end;
  if shown = 0 then endHeading;
  haltStatus := machineFailed;
  go to ended
end endReport;
