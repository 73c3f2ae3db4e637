comment procure and liberate;
begin
  include "check.inc";
  event lock; task array rival[1:4];
  integer i, inside;
  procedure enter(digit); value digit; integer digit;
  begin
    procure(lock);
    inside := inside + 1; delay(0.1); is(inside, 1); note(digit); inside := inside - 1;
    liberate(lock)
  end;
  procure(lock);
  for i := 1, 2, 3, 4 do begin process enter(i) [rival[i]]; delay(0.1) end;
  terminate(rival[2]);
  noted(0); liberate(lock);
  enter(5);
  noted(1345);
  for i := 1, 2, 3, 4 do join(rival[i]);
  passed
end
