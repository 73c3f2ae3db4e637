begin
  comment Deep recursion: about a thousand frames. Reads the number of rounds;
  integer procedure ackermann(m, n); value m, n; integer m, n;
    ackermann := if m = 0 then n + 1
                 else if n = 0 then ackermann(m - 1, 1)
                 else ackermann(m - 1, ackermann(m, n - 1));
  integer rounds, round, result;
  ininteger(0, rounds);
  for round := 1 step 1 until rounds do result := ackermann(2, 500);
  outinteger(1, result)
end
