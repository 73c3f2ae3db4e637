comment Counts the pairs of numbers up to 40 that have no common divisor, with the operator GCD;
begin
  integer i, j, count;
  for i := 1 step 1 until 40 do
    for j := 1 step 1 until 40 do
      if GCD(i, j) = 1 then count := count + 1;
  outinteger(1, count)
end
