comment Counts the pairs of numbers up to 40 that have no common divisor;
begin
  integer procedure gcd(a, b); value a, b; integer a, b;
    gcd := if b = 0 then a else gcd(b, a mod b);

  integer i, j, count;
  for i := 1 step 1 until 40 do
    for j := 1 step 1 until 40 do
      if gcd(i, j) = 1 then count := count + 1;
  outinteger(1, count)
end
