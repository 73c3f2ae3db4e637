comment delay, clock, processortime and setpriority;
begin
  include "check.inc";
  task array t[1:3];
  integer i; real start, used;
  procedure sleeper(digit); value digit; integer digit;
  begin delay(digit); note(digit) end;
  procedure worker(digit); value digit; integer digit;
  begin
    integer k;
    setpriority(10 * digit);
    for k := 1 step 1 until 2000 do ;
    note(digit)
  end;

  start := clock; used := processortime;
  for i := 3, 1, 2 do process sleeper(i) [t[i]];
  for i := 1, 2, 3 do join(t[i]);
  noted(123);
  holds(clock - start >= 3 * 5000000 and processortime - used < 1000000);

  for i := 1, 2, 3 do process worker(i) [t[i]];
  for i := 1, 2, 3 do join(t[i]);
  noted(321);
  passed
end
