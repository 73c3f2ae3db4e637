begin
  integer n, i;
  n := 4;
  begin
    integer array a[1:n];

    procedure fill(first); value first; integer first;
      for i := 1 step 1 until n do a[i] := first + i;

    fill(10);
    outinteger(1, a[1]); outinteger(1, a[n])
  end
end
