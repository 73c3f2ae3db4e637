begin
  integer array a[1:3, 1:4];
  integer i;
  i := 2;
  a[i, 3] := 7;
  a[i, 5] := 8
end
