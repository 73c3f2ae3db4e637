begin
  integer array a[1:100]; integer n, i, x, total;
  ininteger(0, x);
  while x != 0 do begin n := n + 1; a[n] := x; total := total + x; ininteger(0, x) end;
  outinteger(1, total); for i := 1 step 1 until n do outinteger(1, a[i])
end
