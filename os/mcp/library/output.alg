% The Modified Report's output procedures.

comment The unit that a channel writes to;
private integer procedure outputUnit(channel); value channel; integer channel;
  if channel = 1 then outputUnit := printer
  else if channel = 2 then outputUnit := supervisor
  else outputUnit := unitOfHandle(handleFor(channel, "output to a channel that is not open:"));

comment Write a string;
procedure outstring(channel, text); value channel; integer channel; string text;
begin
  putString(outputUnit(channel), text);
  showIfAlone
end outstring;

comment Write one character of a string, counting from 1;
procedure outchar(channel, text, i); value channel, i; integer channel, i; string text;
begin
  if i < 1 or i > stringLength(text) then failNoting("invalid index", "The string has no such character.");
  put(outputUnit(channel), stringCharacter(text, i - 1));
  showIfAlone
end outchar;

comment Write what separates numbers, which is a space;
procedure outterminator(channel); value channel; integer channel;
begin
  put(outputUnit(channel), blank);
  showIfAlone
end outterminator;

comment Write an integer, and a space;
procedure outinteger(channel, n); value channel, n; integer channel, n;
begin
  putInteger(outputUnit(channel), integer(n));      % a partial word can leave any bits in an integer
  outterminator(channel)
end outinteger;

comment Write a number in the fewest digits that read back as the same number, and a space;
procedure outreal(channel, x); value channel, x; integer channel; real x;
begin
  putReal(outputUnit(channel), x);
  outterminator(channel)
end outreal;

comment The number of characters in a string;
integer procedure length(text); string text;
  length := stringLength(text);

private include "reals.alg";
private include "decimal.alg";
