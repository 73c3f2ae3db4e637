% Characters in. The keyboard gives a line at a time, or as much of one as fits.
%
% The buffer is the MCP's, and no task claims the unit. So a task can be ended while it waits for a person to type.

word array inputBuffer[0:inputBufferWords - 1];
define inputBufferWords = 43 #, endOfInput = -1 #;

comment How many characters the buffer has, and how many of them have been taken;
integer inputLength, inputTaken;

comment Whether a read has been started and not yet collected, and whether one has come back empty;
Boolean inputRequested, inputEnded;

comment The next character, or endOfInput. Unless it is to be taken, it will be the next one again;
control integer procedure keyboardCharacter(taking); value taking; Boolean taking;
begin
  if inputTaken = inputLength then flushLine(running);              % it is probably a prompt
  while inputTaken = inputLength and not inputEnded do
    if not inputRequested then
    begin
      startTransfer(keyboard, readCommand, address(inputBuffer), 6 * inputBufferWords, 0);
      inputRequested := true
    end
    else if isBusy(keyboard) then sleepIn(unitQueue(keyboard), forUnit, keyboard)
    else
    begin
      inputRequested := false;
      inputTaken := 0; inputLength := SCNI(countPort(keyboard));
      inputEnded := inputLength = 0
    end;
  if inputEnded then keyboardCharacter := endOfInput
  else
  begin
    keyboardCharacter := characterOf(inputBuffer[inputTaken div 6], inputTaken mod 6);
    if taking then inputTaken := inputTaken + 1
  end
end keyboardCharacter;
