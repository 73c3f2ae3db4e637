% Finding a program by its name, and having the compiler make a code file of it.

comment How many characters of the reply are still to be read, and how many of those are in the parcel, from where;
integer replyLeft, parcelLeft, parcelAt;

comment Wait for a reply, and give its kind;
integer procedure reply;
begin
  word heading;
  heading := replyHeading(parcel);
  if messageKind(heading) = 0 then complain("#The compiler is not attached.");
  replyLeft := messageNumber(heading); parcelLeft := 0;
  reply := messageKind(heading)
end reply;

integer procedure replyCharacter;
  if replyLeft = 0 then replyCharacter := endOfInput
  else
  begin
    if parcelLeft = 0 then
    begin
      parcelLeft := if replyLeft < blockCharacters then replyLeft else blockCharacters;
      transfer(compiler, readCommand, parcel, parcelLeft, 0);
      parcelAt := 0
    end;
    replyCharacter := characterOf(memory[parcel + parcelAt div 6], parcelAt mod 6);
    parcelAt := parcelAt + 1; parcelLeft := parcelLeft - 1; replyLeft := replyLeft - 1
  end replyCharacter;

procedure printReply;
  while replyLeft > 0 do put(printer, replyCharacter);

procedure sendWord(kind); value kind; integer kind;
begin
  integer i;
  for i := wordStart step 1 until wordEnd - 1 do parcelCharacter(i - wordStart) := line[i];
  sendMessage(parcel, kind, 0, wordEnd - wordStart)
end sendWord;

procedure sendName(kind, f); value kind, f; integer kind, f;
begin
  copyWords(parcel + 1, fileEntry(f), nameWords);
  sendMessage(parcel, kind, 0, longestName)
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
    for i := 1 step 1 until fileNumbers(f) do sendMessage(parcel, numberMessage, savedNumber(slot), 0)
  end;
  requireGranted(f)
end sendFile;

procedure sendWorkFile;
begin
  integer i, k;
  for k := 0 step 1 until workNameLength - 1 do parcelCharacter(k) := workName[k];
  sendMessage(parcel, programMessage, 0, workNameLength);
  for i := 1 step 1 until lines do sendMessage(parcel, lineMessage, numberOf(i), copiedLine(i, parcel + 1))
end sendWorkFile;

comment The compiler wants a file that the program includes;
procedure sendWanted;
begin
  integer slot;
  slot := newSlot;
  receiveName(openFile[slot], replyLeft);
  if granted(openFile[slot], toFind) then sendFile(slot, includedMessage) else sendMessage(parcel, absentMessage, 0, 0)
end sendWanted;

comment The code file that the compiler makes of what it has been sent. Otherwise it says why not, and the command ends;
integer procedure compiled;
begin
  integer kind;
  for kind := reply while kind = nameReply do sendWanted;
  if kind != codeReply then
  begin
    printReply;
    go to nextCommand
  end;
  compiled := replyLeft
end compiled;

comment The code file of a program from the command line that goes by the word, or 0;
integer procedure onHand;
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
    if same then onHand := packJob(k)
  end
end onHand;

procedure printOnHand;
begin
  integer k;
  for k := 1 step 1 until packJobs do
  begin
    tell(if k = 1 then "On hand: " else ", "); putPackText(printer, nameOf(packJob(k)));
    if k = packJobs then tell(".\n")
  end
end printOnHand;

comment The code file of a program: the work file, or one on hand, on the user's pack or on the system pack, in that
        order. Its name is the word, if one was typed;
integer procedure program(named); value named; Boolean named;
begin
  integer slot;
  if (if named then namesWorkFile else true) then
  begin
    requireWorkFile;
    sendWorkFile;
    program := compiled
  end
  else if onHand != 0 then program := onHand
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
  sendMessage(parcel, catalogueMessage, 0, 0);
  reply;
  printReply;
  printOnHand
end listExamples;
