% Reads n, which is at least 2, and prints how many primes there are from 2 to n.
begin
  integer n;
  ininteger(0, n);
  begin
    integer i, d, count;
    for i := 2 step 1 until n do
    begin
      d := 2;
      while i mod d != 0 do d := d + 1;
      if d = i then count := count + 1
    end;
    outinteger(1, count)
  end
end
