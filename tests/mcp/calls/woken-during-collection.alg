comment A task that an event has woken may have to wait for a collection before it runs. It has still not timed out;
begin
  include "check.inc";
  event e; task waiter; closure list; integer i;
  retained closure procedure cell(rest); value rest; closure rest;
  begin procedure keep; ; cell := keep end;
  procedure await; holds(waitfor(e, 100));

  comment The list makes a collection outlast a time slice. The first brings in the code, so the second does not sleep;
  for i := 1 step 1 until 5000 do list := cell(list);
  collect;
  process await [waiter]; delay(0.1);
  cause(e); collect;
  join(waiter);
  passed
end
