begin
  comment Sorting: quicksort of an array that is a parameter. Reads the number of rounds;
  integer array a[1:5000];
  integer rounds, round, i, seed, sum;
  procedure sort(a, low, high); value low, high; integer array a; integer low, high;
  begin
    integer i, j, pivot, kept;
    i := low; j := high; pivot := a[(low + high) div 2];
    while i <= j do
    begin
      while a[i] < pivot do i := i + 1;
      while a[j] > pivot do j := j - 1;
      if i <= j then
      begin
        kept := a[i]; a[i] := a[j]; a[j] := kept;
        i := i + 1; j := j - 1
      end
    end;
    if low < j then sort(a, low, j);
    if i < high then sort(a, i, high)
  end;
  ininteger(0, rounds);
  for round := 1 step 1 until rounds do
  begin
    seed := 1;
    for i := 1 step 1 until 5000 do a[i] := seed := seed * 75 mod 65537;
    sort(a, 1, 5000)
  end;
  for i := 1 step 1 until 5000 do sum := sum + a[i] * (i mod 7);
  outinteger(1, sum)
end
