begin
  comment Four tasks that are pre-empted as they count primes, and take turns at a lock. Reads the number of rounds;
  task array worker[1:4];
  event lock;
  integer rounds, i, total;
  procedure count(first); value first; integer first;
  begin
    integer round, n, d;
    for round := 1 step 1 until rounds do
      for n := first step 8 until 2000 do
      begin
        d := 3;
        while d * d <= n and n mod d != 0 do d := d + 2;
        if d * d > n then
        begin
          procure(lock); total := total + 1; liberate(lock)
        end
      end
  end;
  ininteger(0, rounds);
  for i := 1 step 1 until 4 do process count(2 * i + 1) [worker[i]];
  for i := 1 step 1 until 4 do join(worker[i]);
  outinteger(1, total div rounds)
end
