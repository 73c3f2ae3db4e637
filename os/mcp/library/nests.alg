% What a program can ask about nests of interpreters. The answers are read from the ip records, which
% microcode/src/nest.rs describes. Records go by stuffed references here, which stay true if a stack is moved.

define isLink(w) = (RTAG(w) = referenceTag) #, entriesOf(w) = w.entriesBits #,
       levelOf(ep) = lexicalLevel(cellOf(ep, 0)) #,
       endOfGuestCode = 4"F800" #;

comment The word in a cell of the frame that a stuffed reference leads into;
private word procedure cellOf(ep, k); value ep, k; word ep; integer k;
begin
  cellOffset(ep) := k;
  cellOf := LODT(ep)
end cellOf;

private word procedure staticParent(ep); value ep; word ep;
begin
  environment(ep) := environment(cellOf(ep, 0));
  staticParent := ep
end staticParent;

comment The newest ip record on the running stack, or 0;
private control word procedure newestIpRecord;
begin
  integer frame;
  frame := ownFrame;
  while df(memory[frame]) != 0 and not isCounter(memory[frame + ipCounter]) do frame := callerOf(frame);
  if df(memory[frame]) != 0 then newestIpRecord := memory[frame + ipInterpreter]
end newestIpRecord;

comment The record at the top of the running nest, or 0. The newest one's program may be an interpreter, or a procedure
        declared in one, and then it is only working for a guest higher up;
private word procedure topIpRecord;
begin
  word ep;
  topIpRecord := ep := newestIpRecord;
  if isLink(ep) then
  begin
    ep := cellOf(ep, ipProgram);
    while levelOf(ep) > 2 do
      if isCounter(cellOf(ep, ipCounter)) then
      begin
        topIpRecord := ep;
        ep := cellOf(ep, ipProgram)
      end
      else ep := staticParent(ep)
  end
end topIpRecord;

comment How many interpreters stand under the guest procedure that this task is running. 0 if it is running none;
integer procedure nestdepth;
begin
  word record; integer depth;
  record := topIpRecord;
  while isLink(record) do
  begin
    depth := depth + 1; record := cellOf(record, ipStatic)
  end;
  nestdepth := depth
end nestdepth;

comment Whether the eps of the running nest are successive subsets: each interpreter's within that of its program;
Boolean procedure wellnested;
begin
  word record, home, ep;
  wellnested := true;
  record := topIpRecord;
  while isLink(record) do
  begin
    home := staticParent(record); ep := cellOf(record, ipProgram);
    while levelOf(ep) > levelOf(home) do ep := staticParent(ep);
    if environment(ep) != environment(home) then wellnested := false;
    record := cellOf(record, ipStatic)
  end
end wellnested;

comment How many instructions the running guest's OPTABLE has now. 0 if this task is running no guest;
integer procedure optablesize;
begin
  word record;
  record := topIpRecord;
  if isLink(record) then optablesize := entriesOf(cellOf(record, ipOptable)) + entriesOf(cellOf(record, ipAdded))
end optablesize;

comment An interpreter's program counter as a number, which it can keep and later give to relocate;
integer procedure location(pc);
  location := syllableOf(counterIn(variableOf(pc)));

comment Set an interpreter's program counter to a number that location gave for the same guest procedure;
procedure relocate(pc, place); value place; integer place;
begin
  word variable, counter; integer here; Boolean sound;
  variable := variableOf(pc); counter := counterIn(variable);

  comment A guest's code has a mark at each end. Between those, any couple of the guests' level begins an instruction;
  here := syllableOf(counter); sound := true;
  while here != place and sound do
  begin
    sound := syllableAt(counter, if here < place then here else here - 1) != endOfGuestCode;
    here := if here < place then here + 1 else here - 1
  end;
  if (if sound then syllableAt(counter, place).levelBits != guestLevel else true) then
    failNoting("invalid address", "No instruction of this guest procedure begins there.");
  counter.pirBits := here div 3; counter.psrBits := here mod 3;
  OVRD(counter, variable)
end relocate;

private word procedure counterIn(variable); value variable; word variable;
  if (if isLink(variable) then isCounter(LODT(variable)) else false) then counterIn := LODT(variable)
  else failNoting("invalid operand", "This is not an interpreter's program counter.");

comment A syllable of the segment that a counter is in, read through an absent copy so that the segment need not be in;
private control integer procedure syllableAt(counter, n); value counter, n; word counter; integer n;
begin
  word d;
  copyBit(d) := 1; indexedBit(d) := 1; extent(d) := n div 3; address(d) := segmentTable + segmentOf(counter);
  syllableAt := LODT(STAG(d, descriptorTag)).[47 - 16 * (n mod 3):16]
end syllableAt;
