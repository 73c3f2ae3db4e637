comment Reads n, and then n numbers. Prints the largest of them, and the largest step between neighbours;
begin
  real procedure largest(k, low, high, term); value low, high; integer k, low, high; real term;
  begin
    real best;
    k := low; best := term;
    for k := low + 1 step 1 until high do
      if term > best then best := term;
    largest := best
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
