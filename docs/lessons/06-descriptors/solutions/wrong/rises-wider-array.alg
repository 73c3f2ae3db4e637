begin
  integer array a[0:100]; integer n, i, count;
  ininteger(0, n);
  for i := 1 step 1 until n do begin ininteger(0, a[i]); if a[i] > a[i - 1] then count := count + 1 end;
  outinteger(1, count)
end
