% What the B6700's ALGOL needs of the MCP. The rest is a library that is compiled with the program: see os/large.

procedure failwith(cause, advice); string cause, advice;
  failNoting(cause, advice);

procedure setlowerbound(a, k, low); value k, low; array a; integer k, low;
  if k < 1 or k > dimensionsOf(a) then fail("invalid index") else memory[address(a) + k] := low;

integer procedure lowerboundin(a, k); value k; array a; integer k;
  lowerboundin := lowerboundof(a, k);

comment Give a heading from newheading the rows of another array, as words of its own kind;
procedure borrowrows(heading, rows, kind); value heading, rows, kind; word heading, rows; integer kind;
begin
  if not isDopeVector(rows) and kind != doubleKind then
    elementSize(rows) := if kind = integerKind then integersSize else wordsSize;
  leadToMom(heading, rows)
end borrowrows;

comment How many characters lie from a pointer to the end of its row;
integer procedure roomat(p); value p; pointer p;
begin
  integer passed;
  word d;
  passed := offset(p); % which is a fault if it points nowhere
  d := LODT(name(p));
  roomat := (if d.fourBitBits = 1 then 12 else 6) * extent(memory[address(d)]) - passed
end roomat;

comment Put all the bits of a word in a variable, even if that is an integer, and give the word that was there. No other
        task can come between the two. Through a formal procedure a program can pass anything, so look first;
real procedure storeword(variable, bits); value bits; real variable, bits;
begin
  word place;
  place := variableOf(variable);
  if (if RTAG(place) = operandTag then true else RTAG(LODT(place)) != operandTag) then fail("invalid operand");
  storeword := RDLK(bits, place)
end storeword;

comment Have a request carried out on the file with this name, and give its channel, or 0 if it fails. One that is opened
        stays so until the block is left that owns the array;
integer procedure requestfile(owner, title, count, request, insists); value title, count, request, insists;
  array owner; pointer title; integer count, request; Boolean insists;
begin
  integer f, i;
  f := openFile[newSlot];
  for i := 0 step 1 until count - 1 do nameWith(f, real(title + i, 1));
  if not opened(f, request) then
  begin
    if insists then failWithTrouble(f)
  end
  else if request != toOpen and request != toCreate then requestfile := 1
  else
  begin
    keepWith(f, address(owner) - 1);
    requestfile := newChannel(f)
  end
end requestfile;

comment The B6700's ALGOL has a SEEK of its own, which hides ours;
procedure seekchannel(channel, place); value channel, place; integer channel, place;
  seek(channel, place);

comment Pass an open file to the frame that owns this record, or if that is another task's, to our own first frame;
control procedure keepWith(f, record); value f, record; integer f, record;
begin
  disclaim(f);
  acquireInOrder(f, ownedFile, if ownedBy(record) = running then ownedAt(record) else firstFrame)
end keepWith;

comment Burroughs' number for what has come to the handler of an ON statement, or 0 if that is a go to;
integer procedure faultnumber(why); value why; word why;
begin
  Boolean procedure is(text); string text;
  begin
    integer i; word cause;
    cause := thrownCause(why);
    is := true;
    for i := 0 step 1 until wordsFor(stringLength(text)) do
      if not SAME(stringWord(text, i), stringWord(cause, i)) then
      begin
        is := false; go to differs
      end;
  differs:
  end is;

  if RTAG(why) = descriptorTag then
    faultnumber := if is("divide by zero") then 1 else if is("exponent overflow") then 2
                   else if is("exponent underflow") then 3 else if is("invalid index") then 4
                   else if is("integer overflow") then 5 else if is("memory protect") then 7
                   else if is("invalid operand") then 8 else if is(loopName) then 9
                   else if is(invalidAddressName) then 12 else if is("stack overflow") then 13 else 15
end faultnumber;

comment Write a fault's cause and a period, as far as there is room;
procedure tellfault(why, p); value why, p; word why; pointer p;
begin
  integer i, count;
  count := smaller(stringLength(thrownCause(why)), roomat(p) - 1);
  for i := 0 step 1 until count - 1 do replace p:p by INSR(0, stringCharacter(thrownCause(why), i), 47, 8) for 1;
  replace p by "."
end tellfault;
