begin
  comment The mathematical functions, which are ALGOL in the MCP. Reads the number of rounds;
  integer rounds, round, i; real x, sum;
  ininteger(0, rounds);
  for round := 1 step 1 until rounds do
  begin
    sum := 0;
    for i := 1 step 1 until 1000 do
    begin
      x := i / 100;
      sum := sum + sin(x) * cos(x) + sqrt(x) + ln(x) * exp(-x) + arctan(x)
    end
  end;
  outreal(1, sum)
end
