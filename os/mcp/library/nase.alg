% What NASE A60 gave its programs.

comment The ratio of a circle's circumference to its diameter;
real procedure pi;
  pi := 3.14159265358979324;

comment Write one character of a string, counting from 0. For a negative i, write the character whose code is -i;
procedure outsymbol(channel, text, i); value channel, i; integer channel, i; string text;
  if i >= 0 or i < -255 then outchar(channel, text, i + 1)
  else
  begin
    put(outputUnit(channel), -i);
    showIfAlone
  end outsymbol;

comment Read a character, and give its place in the string, counting from 0. If it is not there, give minus its code;
procedure insymbol(channel, text, place); value channel; integer channel, place; string text;
begin
  integer c, i, found;
  c := take;
  if c = endOfInput then fail("input exhausted");
  found := -c;
  for i := stringLength(text) - 1 step -1 until 0 do if stringCharacter(text, i) = c then found := i;
  place := found
end insymbol;

comment Write a string on channel 1;
procedure write(text); string text;
  outstring(1, text);

comment Write any number of strings, numbers and Booleans on channel 1, and end the line;
procedure vprint;
  newline(1);

comment For each parameter of vprint the compiler first calls one of these four, by its type;
private procedure vprintstring(text); string text;
  outstring(1, text);

private procedure vprintboolean(b); value b; Boolean b;
  if b then outstring(1, " T ") else outstring(1, " F ");

private procedure vprintinteger(n); value n; integer n;
begin
  integer width, rest;
  width := if n < 0 then 2 else 1;
  rest := n;
  for rest := rest div 10 while rest != 0 do width := width + 1;
  space(vprintColumns - width);
  outinteger(1, n)
end vprintinteger;

private procedure vprintreal(x); value x; real x;
begin
  integer digits, count, point, i;
  roundToDigits(x, 8, digits, count, point);
  if x != 0 then point := point - 1;
  space(vprintColumns - 14);
  put(printer, if x < 0 then minusSign else blank);
  for i := 1 step 1 until 8 do
  begin
    if i = 2 then put(printer, decimalPoint);
    put(printer, digitAt(digits, count, i))
  end;
  put(printer, exponentMark);
  put(printer, if point < 0 then minusSign else plusSign);
  putDigits(printer, abs(point), 2, 2);
  outterminator(1)
end vprintreal;

define vprintColumns = 17 #;

private integer randomState;

comment A real between 0 and 1, from a sequence that is the same after every halt/load and that all tasks share;
real procedure rand;
begin
  comment Park and Miller's generator, with its multiplier 16807 taken as 7 * 49 * 49, so that no product overflows;
  define modulus = 2147483647 #;
  integer x;
  x := if randomState = 0 then 123456789 else randomState;
  randomState := x := 49 * (49 * (7 * x mod modulus) mod modulus) mod modulus;
  rand := x / modulus
end rand;

comment What jff-algol and the X8 call rand;
real procedure random;
  random := rand;
