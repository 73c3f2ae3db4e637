begin
  comment A program's own microcoded operator. Reads the number of rounds;
  microcode "collatz.mc";
  integer rounds, round, n, sum;
  ininteger(0, rounds);
  for round := 1 step 1 until rounds do
  begin
    sum := 0;
    for n := 1 step 1 until 1000 do sum := sum + COLLATZ(n)
  end;
  outinteger(1, sum)
end
