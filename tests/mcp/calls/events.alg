comment wait, waitfor, cause, causeandreset, reset and happened;
begin
  include "check.inc";
  event e, never; event array many[1:3];
  task array waiter[1:3];
  integer i; real start;
  procedure await(digit, it); value digit; integer digit; event it;
  begin wait(it); note(digit) end;
  procedure later(it); event it;
  begin delay(0.1); cause(it) end;

  holds(not happened(e)); cause(e); holds(happened(e));
  wait(e); holds(waitfor(e, 1));
  reset(e); holds(not happened(e));

  comment All waiters wake, though the event is at once reset;
  for i := 1, 2, 3 do process wait(e) [waiter[i]];
  delay(0.1);
  for i := 1, 2, 3 do holds(alive(waiter[i]));
  causeandreset(e);
  for i := 1, 2, 3 do join(waiter[i]);
  holds(not happened(e));

  comment The elements of an array are separate events;
  process await(1, many[1]) [waiter[1]]; process await(2, many[2]) [waiter[2]];
  delay(0.1); cause(many[2]); join(waiter[2]); cause(many[1]); join(waiter[1]);
  noted(21);

  start := clock; holds(not waitfor(never, 2)); holds(clock - start >= 1e7);
  process later(e) [waiter[1]];
  start := clock; holds(waitfor(e, 100)); holds(clock - start < 1e8);
  join(waiter[1]);
  passed
end
