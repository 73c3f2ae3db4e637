% Characters in. The keyboard gives a line at a time, or as much of one as fits.
%
% The buffer is the MCP's, and no task claims the unit. So a task can be ended while it waits for a person to type.
%
% With an operator there, the keyboard belongs to the job in the foreground, or else to the console. Other jobs read
% the answers that the operator sends them.

word array inputBuffer[0:inputBufferWords - 1];
define inputBufferWords = 43 #, endOfInput = -1 #, brokenOff = -2 #;

comment How many characters the buffer has, and how many of them have been taken;
integer inputLength, inputTaken;

comment Whether a read has been started and not yet collected, and whether one has come back empty;
Boolean inputRequested, inputEnded;

comment Start a read, and do not wait for it;
procedure requestLine;
begin
  startTransfer(keyboard, readCommand, address(inputBuffer), 6 * inputBufferWords, 0);
  inputRequested := true
end requestLine;

comment The next character, or endOfInput, or for the console brokenOff. Unless it is to be taken, it will be the next
        one again;
control integer procedure keyboardCharacter(taking); value taking; Boolean taking;
begin
  if inputTaken = inputLength then
  begin
    flushLine(running);                         % it is probably a prompt
    while inputTaken = inputLength and not inputEnded and not (breakWanted and running = controllerTask) do
      if not inputRequested then requestLine
      else if isBusy(keyboard) then sleepIn(unitQueue(keyboard), forUnit, keyboard)
      else
      begin
        inputRequested := false;
        inputTaken := 0; inputLength := SCNI(countPort(keyboard));
        inputEnded := inputLength = 0;
        if prompting then midLine[printer] := 0
      end
  end;
  if inputTaken = inputLength then keyboardCharacter := if inputEnded then endOfInput else brokenOff
  else
  begin
    keyboardCharacter := characterIn(inputBuffer, inputTaken);
    if taking then inputTaken := inputTaken + 1
  end
end keyboardCharacter;

comment The oldest answer that each job has not yet read, or 0. An answer is a save area of the job's;
integer array firstAnswer[0:lastTask];
define nextAnswer(a) = memory[a] #, answerLength(a) = memory[a + 1] #, answerTaken(a) = memory[a + 2] #,
       answerText(a) = (a + 3) #, answerCharacter(a, i) = characterFrom(answerText(a), i) #;

comment Set once the operator has gone, and no more answers can come;
Boolean operatorGone;

comment The next character that has been typed for the running job, at the keyboard or as an answer;
integer procedure typedCharacter(taking); value taking; Boolean taking;
  if not attended or job[running] = foreground then typedCharacter := keyboardCharacter(taking)
  else
  begin
    integer j, a;
    j := job[running];
    if firstAnswer[j] = 0 and not operatorGone then
    begin
      flushLine(running);
      endPrinterLine;
      announce(j, " ACCEPT ")
    end;
    while firstAnswer[j] = 0 and not operatorGone do
    begin
      alertConsole;
      sleep(forAnswer, nobody)
    end;
    a := firstAnswer[j];
    if a = 0 then typedCharacter := endOfInput
    else
    begin
      typedCharacter := answerCharacter(a, answerTaken(a));
      if taking then answerTaken(a) := answerTaken(a) + 1;
      if answerTaken(a) = answerLength(a) then dropAnswer(j)
    end
  end typedCharacter;

comment Put the characters at this address behind a job's other answers, if there is room;
Boolean procedure queueAnswer(j, start, count); value j, start, count; integer j, start, count;
begin
  integer a, last;
  a := allocate(answerText(0) + wordsFor(count), saveArea, j);
  if a != 0 then
  begin
    nextAnswer(a) := answerTaken(a) := 0; answerLength(a) := count;
    copyWords(answerText(a), start, wordsFor(count));
    last := firstAnswer[j];
    if last = 0 then firstAnswer[j] := a
    else
    begin
      while nextAnswer(last) != 0 do last := nextAnswer(last);
      nextAnswer(last) := a
    end;
    queueAnswer := true
  end
end queueAnswer;

procedure dropAnswer(j); value j; integer j;
begin
  integer a;
  a := firstAnswer[j];
  firstAnswer[j] := nextAnswer(a);
  free(a)
end dropAnswer;
