% Finding a program by its name, and having the compiler make a code file of it.

comment How many characters of the reply are still to be read, how many of those are in the buffer, and where they
        start;
integer replyLeft, bufferLeft, bufferAt;

comment Wait for a reply, and give its kind;
integer procedure reply;
begin
  word heading;
  heading := replyHeading(unitBuffer);
  if messageKind(heading) = 0 then reject("#The compiler is not attached.");
  replyLeft := messageNumber(heading); bufferLeft := 0;
  reply := messageKind(heading)
end reply;

integer procedure replyCharacter;
  if replyLeft = 0 then replyCharacter := endOfInput
  else
  begin
    if bufferLeft = 0 then
    begin
      bufferLeft := if replyLeft < blockCharacters then replyLeft else blockCharacters;
      transfer(compiler, readCommand, unitBuffer, bufferLeft, 0);
      bufferAt := 0
    end;
    replyCharacter := characterFrom(unitBuffer, bufferAt);
    bufferAt := bufferAt + 1; bufferLeft := bufferLeft - 1; replyLeft := replyLeft - 1
  end replyCharacter;

procedure printReply;
  while replyLeft > 0 do put(printer, replyCharacter);

procedure sendWord(kind); value kind; integer kind;
begin
  integer i;
  for i := wordStart step 1 until wordEnd - 1 do bufferCharacter(i - wordStart) := line[i];
  sendMessage(unitBuffer, kind, 0, wordEnd - wordStart)
end sendWord;

procedure sendName(kind, f); value kind, f; integer kind, f;
begin
  copyWords(unitBuffer + 1, fileEntry(f), nameWords);
  sendMessage(unitBuffer, kind, 0, longestName)
end sendName;

comment Send a file that has been found, with its sequence numbers if CANDE saved it;
procedure sendFile(slot, kind); value slot, kind; integer slot, kind;
begin
  integer f, i;
  f := openFile[slot];
  if opened(f, toOpen) then
  begin
    sendName(kind, f);
    sendText(slot);
    filePlace(f) := includeNumbers(f);
    for i := 1 step 1 until fileNumbers(f) do sendMessage(unitBuffer, numberMessage, savedNumber(slot), 0)
  end;
  requireGranted(f)
end sendFile;

procedure sendWorkFile;
begin
  integer i, k;
  for k := 0 step 1 until workNameLength - 1 do bufferCharacter(k) := workName[k];
  sendMessage(unitBuffer, programMessage, 0, workNameLength);
  for i := 1 step 1 until lines do sendMessage(unitBuffer, lineMessage, numberOf(i), copiedLine(i, unitBuffer + 1))
end sendWorkFile;

comment The compiler wants a file that the program includes;
procedure sendWanted;
begin
  integer slot;
  slot := newSlot;
  receiveName(openFile[slot], replyLeft);
  if requestSucceeded(openFile[slot], toFind) then sendFile(slot, includedMessage)
  else sendMessage(unitBuffer, absentMessage, 0, 0)
end sendWanted;

comment The code file that the compiler has made of the text it was sent. If there is none, print the errors and end the
        command;
integer procedure compiled;
begin
  integer kind;
  for kind := reply while kind = nameReply do sendWanted;
  if kind != codeReply then
  begin
    printReply;
    go to nextCommand
  end;
  dropLine;
  compiled := replyLeft
end compiled;

comment The code file of the program on the command line whose name is the typed word, or 0;
integer procedure commandLineProgram;
begin
  integer k, i, text, c; Boolean same;
  for k := packJobs step -1 until 1 do
  begin
    text := nameOf(packJob(k));
    same := packWord(text) = wordEnd - wordStart;
    for i := 0 step 1 until wordEnd - wordStart - 1 do
      if same then
      begin
        c := characterOf(packWord(text + 1 + i div 6), i mod 6);
        same := lowerCase(c) = lowerCase(line[wordStart + i])
      end;
    if same then commandLineProgram := packJob(k)
  end
end commandLineProgram;

procedure printCommandLinePrograms;
begin
  integer k;
  for k := 1 step 1 until packJobs do
  begin
    tell(if k = 1 then "On hand: " else ", "); putPackText(printer, nameOf(packJob(k)));
    if k = packJobs then tell(".\n")
  end
end printCommandLinePrograms;

comment The code file of the work file, or else of the program that the typed word names. That is looked for on the
        command line, on the user's pack and on the system pack, in that order;
integer procedure program(named); value named; Boolean named;
begin
  integer slot;
  if (if named then namesWorkFile else true) then
  begin
    requireWorkFile;
    sendWorkFile;
    program := compiled
  end
  else if commandLineProgram != 0 then program := commandLineProgram
  else
  begin
    slot := newSlot;
    if foundWord(openFile[slot]) then sendFile(slot, programMessage) else sendWord(exampleMessage);
    program := compiled
  end
end program;

procedure compileProgram;
begin
  Boolean named; integer file;
  named := wordTyped;
  requireEnd;
  file := program(named);
  tell("#"); putPackText(printer, nameOf(file)); tell(" compiles with no errors.\n")
end compileProgram;

procedure listExamples;
begin
  requireEnd;
  sendMessage(unitBuffer, catalogueMessage, 0, 0);
  reply;
  printReply;
  printCommandLinePrograms
end listExamples;
