begin
  integer i, total;

  integer procedure square(n); value n; integer n;
  begin
    square := n * n
  end;

  total := 0;
  for i := 1 step 1 until 3 do
    total := total + square(i);
  if total = 14 then outstring(1, "fourteen ") else outstring(1, "something else ");
  outinteger(1, total)
end
