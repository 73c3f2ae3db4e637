begin
  integer n, i, p;
  ininteger(0, n); p := 1;
  for i := 1 step 1 until n do p := p * i;
  outinteger(1, p)
end
