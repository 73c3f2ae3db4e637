% Reads n, and then n numbers. Prints how many are larger than the one before.
begin
  integer n;
  ininteger(0, n);
  begin
    integer array a[1:n];
    integer i, count;
    for i := 1 step 1 until n do ininteger(0, a[i]);
    for i := 2 step 1 until n do
      if a[i] > a[i - 1] then count := count + 1;
    outinteger(1, count)
  end
end
