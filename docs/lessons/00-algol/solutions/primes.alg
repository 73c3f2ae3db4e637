% Reads n, which is at least 2, and prints how many primes there are from 2 to n.
begin
  integer n;
  ininteger(0, n);
  begin
    Boolean array crossed[2:n];
    integer i, multiple, count;
    for i := 2 step 1 until n do
      if not crossed[i] then
      begin
        count := count + 1;
        for multiple := 2 * i step i until n do crossed[multiple] := true
      end;
    outinteger(1, count)
  end
end
