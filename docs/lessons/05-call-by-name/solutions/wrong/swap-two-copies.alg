% Reads i and three elements. Exchanges i with a[i], and prints all four. Then does the same the other way round.
begin
  integer i, j;
  integer array a[1:3];

  % Change only this procedure. You may declare another inside it.
  procedure swap(x, y); integer x, y;
  begin
    integer s, t;
    s := x; t := y; x := t; y := s
  end;

  procedure show;
  begin
    outinteger(1, i);
    for j := 1 step 1 until 3 do outinteger(1, a[j])
  end;

  ininteger(0, i);
  for j := 1 step 1 until 3 do ininteger(0, a[j]);
  swap(i, a[i]); show;
  swap(a[i], i); show
end
