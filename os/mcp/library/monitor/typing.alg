% The machine's keyboard, which is our job's. The monitor never waits for a line while the machine has anything else to do.

comment Whether the machine has a read that is due, and waits only for something to be typed;
Boolean listening;

define inBackground = (attended and job[running] != foreground) #,
       typingWaits = (if inBackground then firstAnswer[job[running]] != 0 or operatorGone
                      else inputTaken < inputLength or inputEnded or not isBusy(keyboard)) #,
       breakWaits = (dedicated and breakWanted) #;

comment Pass on the break key, and a line if the machine wants one and there is one;
procedure attendKeyboard;
begin
  real giveUp;
  DEXI;
  if breakWaits then
  begin
    breakWanted := false;
    pendingUnits := DBST(pendingUnits, attention)
  end;
  if listening and not inBackground and inputTaken = inputLength and not inputEnded and not inputRequested then
  begin
    comment A pipe answers at once. So its lines reach the machine on the cycles that they would reach a real one;
    requestLine;
    giveUp := now + 2 * deviceLatency;
    while isBusy(keyboard) and now < giveUp do
  end;
  if (if listening then typingWaits else false) then
  begin
    integer start, count, c;
    start := base + startOf(keyboard);
    if isInside(startOf(keyboard), wordsOf(keyboard)) then
      while count < countOf(keyboard) and c != lineFeed and c >= 0
            and (count = 0 or inBackground or inputTaken < inputLength) do
      begin
        c := typedCharacter(true);
        if c >= 0 then
        begin
          if count mod 6 = 0 then memory[start + count div 6] := 0;
          characterFrom(start, count) := c;
          count := count + 1
        end
      end;
    if dedicated then inputEnded := false;      % at a terminal, more may be typed after an end of input
    listening := false;
    finishCommand(keyboard, count)
  end
end attendKeyboard;

comment Sleep until the machine's next event, or until something is typed for it. This calls only the kernel, so no wait
        for absent code can come between looking and sleeping;
procedure sleepForMachine;
begin
  real began;
  DEXI;
  flushLine(running);
  if not breakWaits and not (if listening then typingWaits else false) then
  begin
    began := now;
    if soonest != never then setAlarm((soonest - elapsed + 1) / cyclesPerSecond);
    if listening and inBackground then
    begin
      alertConsole;
      sleep(forAnswer, nobody)
    end
    else if listening or dedicated then sleepIn(unitQueue(keyboard), forUnit, keyboard)
    else sleep(forTime, nobody);
    if soonest != never then
    begin
      elapsed := elapsed + (now - began);
      if elapsed > soonest then elapsed := soonest
    end
  end
end sleepForMachine;
