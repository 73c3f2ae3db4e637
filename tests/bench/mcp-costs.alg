comment The cycles that the MCP takes over its commonest jobs. Reads how many tasks to keep in the mix meanwhile;
begin
  define times = 400 #;
  integer tasks, i; real start, loop;
  ininteger(0, tasks);
  begin
    task array member[1:tasks];
    event array turn[1:tasks + 1];
    event e;
    array rows[1:times, 1:8];

    comment The tasks stand in a ring, and each wakes the next;
    procedure relay(k); value k; integer k;
      while true do begin wait(turn[k]); reset(turn[k]); cause(turn[k + 1]) end;

    procedure lap;
    begin cause(turn[1]); wait(turn[tasks + 1]); reset(turn[tasks + 1]) end;

    procedure show(title, count, less, finish); value count, less, finish; string title; integer count; real less, finish;
    begin
      outinteger(1, (finish - start) / count - less); outstring(1, title); outstring(1, "\n");
      start := clock
    end;

    for i := 1 step 1 until tasks do process relay(i) [member[i]];
    lap; lap;
    rows[1, 1] := myself;
    start := clock;
    for i := 1 step 1 until times do ;
    loop := (clock - start) / times;

    start := clock;
    for i := 1 step 1 until 10 do lap;
    show("to cause an event, wait for another, and switch tasks", 10 * (tasks + 1), 0, clock);
    for i := 1 step 1 until times do myself;
    show("for the simplest system call", times, loop, clock);
    for i := 1 step 1 until times do reset(e);
    show("for a system call that enters control state", times, loop, clock);
    for i := 2 step 1 until times do rows[i, 1] := 0;
    show("for a presence interrupt that makes a row of 8 words", times - 1, loop, clock);
    stop
  end
end
