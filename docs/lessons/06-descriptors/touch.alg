begin
  integer array a[1:100, 1:50];
  integer k, start, along, down;

  a[100, 1] := presences;

  start := presences;
  for k := 1 step 1 until 50 do a[1, k] := k;
  along := presences - start;

  start := presences;
  for k := 1 step 1 until 50 do a[k + 1, 1] := k;
  down := presences - start;

  outinteger(1, along); outinteger(1, down)
end
