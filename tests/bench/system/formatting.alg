begin
  comment Formatted output: a table, written to channel 2. Reads the number of rounds;
  integer rounds, round, i;
  ininteger(0, rounds);
  for round := 1 step 1 until rounds do
    for i := 1 step 1 until 50 do
    begin
      outinteger(2, i * i * i); outstring(2, "over seven is "); outreal(2, i * i * i / 7); outstring(2, "\n")
    end;
  outinteger(1, 50)
end
