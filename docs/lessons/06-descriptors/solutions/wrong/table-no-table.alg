% Reads n. Fills the first n columns of a large table, and prints their sum. Do not change the size of the table.
begin
  integer array a[1:80, 1:1000];
  integer n, i, j, sum;
  ininteger(0, n);
  for i := 1 step 1 until 80 do for j := 1 step 1 until n do sum := sum + i * j;
  outinteger(1, sum)
end
