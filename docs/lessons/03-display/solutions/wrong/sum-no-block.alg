begin
  integer n, i, sum, square;
  ininteger(0, n);
  for i := 1 step 1 until n do begin square := i * i; sum := sum + square end;
  outinteger(1, sum)
end
