% Reads n. Prints the sum of the cubes from 1 to n, and then the sum of i * j over all 1 <= j <= i <= n.
begin
  integer procedure sum(k, low, high, term); value low, high; integer k, low, high, term;
  begin
    integer total;
    for k := low step 1 until high do
      total := total + term;
    sum := total
  end;

  integer n, i, j;
  ininteger(0, n);
  outinteger(1, sum(i, 1, n, i * i * i));
  outinteger(1, sum(i, 1, n, i * i * (i + 1) div 2))
end
