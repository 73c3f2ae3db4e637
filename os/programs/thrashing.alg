comment The same sum taken along the rows of an array, and then down its columns.

        Run with --memory 65536, in which the array does not fit. Going along, each row comes in from the overlay disk
        once. Going down, every element is in another row, which has been overlaid again since it was last used;
begin
  define rows = 80 #, columns = 1000 #, visited = 20 #;
  integer array a[1:rows, 1:columns];
  integer i, j, sum, faults; real start;

  procedure measured(title); string title;
  begin
    outstring(1, title); outstring(1, "sum "); outinteger(1, sum);
    outstring(1, "after "); outinteger(1, presences - faults); outstring(1, "presence interrupts and ");
    outinteger(1, clock - start); outstring(1, "cycles\n");
    sum := 0; faults := presences; start := clock
  end measured;

  for i := 1 step 1 until rows do for j := 1 step 1 until visited do a[i, j] := i + j;
  faults := presences; start := clock;
  for i := 1 step 1 until rows do for j := 1 step 1 until visited do sum := sum + a[i, j];
  measured("along the rows:   ");
  for j := 1 step 1 until visited do for i := 1 step 1 until rows do sum := sum + a[i, j];
  measured("down the columns: ")
end
