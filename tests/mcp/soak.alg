comment A random mix of starting, waiting, locking, faulting and killing, with 200 tasks alive at once. Reads its seed;
begin
  define tasks = 200 #, rounds = 600 #;
  task array slot[1:tasks];
  event array signal[1:8];
  event lock;
  integer seed, round, i, most;

  integer procedure random(n); value n; integer n;
  begin
    seed := seed * 16807 mod 32749 + 1;
    random := seed mod n + 1
  end;

  procedure work(kind); value kind; integer kind;
  begin
    integer array a[1:random(10), 1:random(400) + 1];
    integer k; task helper;
    procedure recurse(n); value n; integer n;
      if n > 0 then recurse(n - 1) else delay(random(50));
    procedure generate;
      while true do begin a[1, 1] := a[1, 1] + 1; continue end;

    a[1, 2] := kind;
    wait(signal[random(8)]);
    case kind - 1 of
    begin
      delay(random(50));
      recurse(random(200));
      k := a[0, 1];
      for k := 1 step 1 until 100 do a[1, 1] := a[1, 1] + 1;
      waitfor(signal[random(8)], random(50));
      begin procure(lock); delay(0.01); liberate(lock) end;
      begin call generate [helper]; continue(helper); delay(1); terminate(helper) end;
      outstring(1, "unfinished line ")
    end;
    if a[1, 2] != kind then fault("harmed", kind)
  end;

  ininteger(0, seed);
  for i := 1 step 1 until tasks do process work(random(8)) [slot[i]];
  for i := 1 step 1 until tasks do if alive(slot[i]) then most := most + 1;
  for round := 1 step 1 until rounds do
  begin
    i := random(tasks);
    if not alive(slot[i]) then process work(random(8)) [slot[i]]
    else if random(3) = 1 then terminate(slot[i]);
    if random(30) = 1 then causeandreset(signal[random(8)]);
    if random(50) = 1 then liberate(lock);      % its holder may have been killed
    delay(0.05)
  end;
  for i := 1 step 1 until tasks do begin terminate(slot[i]); join(slot[i]) end;
  outstring(1, "\nalive at once "); outinteger(1, most); outstring(1, "\n")
end
