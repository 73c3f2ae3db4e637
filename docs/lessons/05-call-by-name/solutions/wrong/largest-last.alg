% Reads n, and then n numbers. Prints the largest of them, and the largest rise from one to the next.
begin
  % The largest value that term has as k goes from low to high.
  integer procedure largest(k, low, high, term); value low, high; integer k, low, high, term;
  begin
    k := high; largest := term
  end;

  integer n, i;
  ininteger(0, n);
  begin
    integer array a[1:n];
    for i := 1 step 1 until n do ininteger(0, a[i]);
    outinteger(1, largest(i, 1, n, a[i]));
    outinteger(1, largest(i, 2, n, a[i] - a[i - 1]))
  end
end
