% What Simula's file classes and its editing of numbers are built on.

procedure putText(unit, t); value unit, t; integer unit; word t;
begin
  integer i;
  for i := 0 step 1 until lengthOf(t) - 1 do put(unit, textCharacter(t, i))
end putText;

procedure writetext(channel, t); value channel, t; integer channel; word t;
begin
  putText(outputUnit(channel), t);
  if channel < firstFileChannel then
  begin
    showIfAlone
  end
end writetext;

procedure writebyte(channel, c); value channel, c; integer channel, c;
  put(outputUnit(channel), c);

comment The next character of a channel, which is left to be read again, or -1;
integer procedure peekbyte(channel); value channel; integer channel;
  peekbyte := peek;

comment What is in this variable when the program ends, however that happens, is a line that has yet to be printed;
procedure keepsline(image); real image;
  unfinishedLine(ownHeap) := EVAL(name(image));

comment For the undertaker. The line joins whatever part of it the job has printed already;
procedure finishLine(j); value j; integer j;
  if RTAG(unfinishedLine(heapOf[j])) != operandTag then
  begin
    integer i; word image;
    image := LODT(unfinishedLine(heapOf[j]));
    if charactersPassed(image) > 0 then
    begin
      if midLine[printer] = writerOf(j) then midLine[printer] := writerOf(running);
      for i := 0 step 1 until strippedlength(image) - 1 do put(printer, textCharacter(image, i));
      put(printer, lineFeed)
    end
  end finishLine;

comment A pack has no folders, so a file goes by the last part of its path;
procedure nameText(f, title); value f, title; integer f; word title;
begin
  define slash = 47 #, backslash = 92 #;
  integer i, c;
  for i := 0 step 1 until lengthOf(title) - 1 do
  begin
    c := textCharacter(title, i);
    if c = slash or c = backslash then cutName(f, 0) else nameWith(f, c)
  end
end nameText;

comment Open or create a file, and give its channel, or 0 if that cannot be done. An object may be reached from anywhere,
        so the file stays open until it is closed or the program ends;
integer procedure opentextfile(title, creates); value title, creates; word title; Boolean creates;
begin
  integer f;
  f := openFile[newSlot];
  nameText(f, title);
  if opened(f, if creates then toCreate else toOpen) then
  begin
    keepToTheEnd(f);
    opentextfile := newChannel(f)
  end
end opentextfile;

comment Pass an open file to the task's first frame, so that it is closed only when the task ends;
control procedure keepToTheEnd(f); value f; integer f;
begin
  disclaim(f);
  acquireInOrder(f, ownedFile, firstFrame)
end keepToTheEnd;

Boolean procedure removedtextfile(title); value title; word title;
begin
  integer f;
  f := openFile[newSlot];
  nameText(f, title);
  removedtextfile := opened(f, toRemove)
end removedtextfile;

comment A number times a power of ten, of any size;
double procedure shiftedbytens(x, power); value x, power; double x; integer power;
  shiftedbytens := if abs(power) < farthestPower then scaledByTen(x, power)
                   else shiftedbytens(shiftedbytens(x, power div 2), power - power div 2);

double procedure nearestwhole(x); value x; double x;
  nearestwhole := dinteger(x);

integer procedure lastdigit(n); value n; double n;
  lastdigit := n mod 10;

double procedure withoutlastdigit(n); value n; double n;
  withoutlastdigit := n div 10;

comment The power of ten of a positive number's first digit;
integer procedure decimalexponent(x); value x; double x;
begin
  integer power;
  power := entier(log10Of8 * octalExponent(x)) - 2;
  while shiftedbytens(x, -power) >= 10 do power := power + 1;
  while shiftedbytens(x, -power) < 1 do power := power - 1;
  decimalexponent := power
end decimalexponent;

integer procedure secondsoftoday;
  secondsoftoday := today;

real procedure secondsofprocessor;
  secondsofprocessor := processortime / cyclesPerSecond;
