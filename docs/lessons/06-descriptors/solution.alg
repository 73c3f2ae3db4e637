comment Fills part of a large table, and sums it. It goes along the rows, so each is brought in once;
begin
  integer array a[1:80, 1:1000];
  integer i, j, sum;
  for i := 1 step 1 until 80 do
    for j := 1 step 1 until 20 do a[i, j] := i * j;
  for i := 1 step 1 until 80 do
    for j := 1 step 1 until 20 do sum := sum + a[i, j];
  outinteger(1, sum)
end
