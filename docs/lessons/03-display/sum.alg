% Reads n, and prints the sum of the squares from 1 to n.
begin
  integer n, i, sum;
  ininteger(0, n);
  for i := 1 step 1 until n do
  begin
    integer square, sum;
    square := i * i;
    sum := sum + square
  end;
  outinteger(1, sum)
end
