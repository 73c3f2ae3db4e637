% Prints how many words a frame with one parameter takes, and then one with three. Last, is the stack's size plausible?
begin
  integer outside, inside;
  procedure one(a); value a; integer a; inside := stackwords;
  procedure three(a, b, c); value a, b, c; integer a, b, c; inside := stackwords;

  outside := stackwords;
  one(1); outinteger(1, inside - outside);
  three(1, 2, 3); outinteger(1, inside - outside);
  if outside > 0 and outside < 100 then outstring(1, "plausible") else outstring(1, "implausible")
end
