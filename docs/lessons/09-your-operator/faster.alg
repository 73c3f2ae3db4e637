begin
  integer i, total;
  for i := 1 step 1 until 2000 do
    total := total + DIGITS(i);
  outinteger(1, total)
end
