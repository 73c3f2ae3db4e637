begin
  integer i, total;

  integer procedure digits(n); value n; integer n;
    if n < 10 then digits := 1 else digits := 1 + digits(n div 10);

  for i := 1 step 1 until 2000 do
    total := total + digits(i);
  outinteger(1, total)
end
