comment Reads n, and then n numbers. It should print the largest of them, and the largest step between neighbours;
begin
  real procedure largest(k, low, high, term); value low, high; integer k, low, high; real term;
  begin
    comment Give the largest value that term has as k goes from low to high;
    largest := 0
  end largest;

  integer n, i;
  ininteger(0, n);
  begin
    array a[1:n];
    for i := 1 step 1 until n do inreal(0, a[i]);
    outreal(1, largest(i, 1, n, a[i]));
    outreal(1, largest(i, 2, n, abs(a[i] - a[i - 1])))
  end
end
