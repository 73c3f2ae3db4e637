comment Fills part of a large table, and sums it. In a small memory it should take under 20 million cycles;
begin
  integer array a[1:80, 1:1000];
  integer i, j, sum;
  for j := 1 step 1 until 20 do
    for i := 1 step 1 until 80 do a[i, j] := i * j;
  for j := 1 step 1 until 20 do
    for i := 1 step 1 until 80 do sum := sum + a[i, j];
  outinteger(1, sum)
end
