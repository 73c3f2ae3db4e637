% The Modified Report's input procedures. Each stores its result last, since that may run a thunk.

comment The next character of a channel, or endOfInput. Unless it is to be taken, it will be the next one again;
private integer procedure channelCharacter(channel, taking); value channel, taking; integer channel; Boolean taking;
  channelCharacter := if channel = 0 then inputCharacter(taking)
                      else fileCharacter(handleFor(channel, "input from a channel that is not open:"), taking);

define peek = channelCharacter(channel, false) #, take = channelCharacter(channel, true) #;

comment Read a character, and give its place in the string, counting from 1. That is 0 if it is not there, and one more
        than the length for a NUL;
procedure inchar(channel, text, place); value channel; integer channel, place; string text;
begin
  integer c, i, count;
  count := stringLength(text);
  c := take;
  if c = endOfInput then fail("input exhausted");
  for i := 0, i + 1 while i <= count do
    if (if i = count then c = 0 else stringCharacter(text, i) = c) then
    begin
      place := i + 1;
      go to done
    end;
  place := 0;
done:
end inchar;

comment Read an integer. Spaces, line ends, commas and semicolons separate numbers;
procedure ininteger(channel, n); value channel; integer channel, n;
  n := readNumber(channel, true);

comment Read a number, which may have a point and an exponent;
procedure inreal(channel, x); value channel; integer channel; real x;
  x := readNumber(channel, false);

comment Read a number and the one character, or line end, that follows it;
private real procedure readNumber(channel, whole); value channel, whole; integer channel; Boolean whole;
begin
  integer c, digits, power, exponent; double x; Boolean negative, negativeExponent;

  Boolean procedure signed;
    if c = minusSign or c = plusSign then
    begin
      signed := c = minusSign;
      c := take
    end signed;

  comment Once x has all the digits that it can hold exactly, the rest only count;
  procedure gather(scale); value scale; integer scale;
    while isDigit(c) do
    begin
      if x < 1@@22 then x := 10 * x + (c - digitZero) else power := power + 1;
      power := power + scale;
      digits := digits + 1;
      c := take
    end gather;

  comment Some editors begin a file with these three bytes;
  define tookByteOrderMark = (if c != 4"EF" then false else if take != 4"BB" then false else take = 4"BF") #;

  c := take;
  if tookByteOrderMark then c := take;
  while isSeparator(c) do c := take;
  if c = endOfInput then fail("input exhausted");
  negative := signed;
  gather(0);
  if c = decimalPoint and not whole then
  begin
    c := take;
    gather(-1)
  end;
  if (c = exponentMark or c = capitalExponentMark) and digits > 0 and not whole then
  begin
    c := take;
    negativeExponent := signed;
    if not isDigit(c) then digits := 0;
    while isDigit(c) do
    begin
      if exponent < billion then exponent := 10 * exponent + (c - digitZero);
      c := take
    end;
    power := if negativeExponent then power - exponent else power + exponent
  end;
  if digits = 0 or not (isSeparator(c) or c = endOfInput) then
    fail(if whole then "input is not an integer" else "input is not a number");
  if (if c = carriageReturn then peek = lineFeed else false) then take;
  noteNumberRead(channel);
  if negative and x != 0 then x := -x;
  readNumber := if whole then integer(x) else timesTenTo(x, power)
end readNumber;

private procedure noteNumberRead(channel); value channel; integer channel;
  if channel != 0 then noteNumberIn(handleOf(channel))
  else
  begin
    DEXI;                                       % or another task's change to the job's marks could be lost
    afterNumberBit(job[running]) := 1
  end noteNumberRead;

comment Whether a channel has no more to read. After a number, the separators that are left at the end do not count;
Boolean procedure endoffile(channel); value channel; integer channel;
  if peek = endOfInput then endoffile := true
  else if channel = 0 then endoffile := if afterNumberBit(job[running]) = 1 then onlySeparatorsTyped else false
  else
  begin
    integer handle, place;
    handle := handleOf(channel);
    if followsNumber(handle) then
    begin
      integer c;
      place := placeIn(handle);
      do c := take until not isSeparator(c);
      endoffile := c = endOfInput;
      moveIn(handle, place);
      noteNumberIn(handle)
    end
  end endoffile;
