begin
  integer x, y;
  x := 1; y := 2;
  begin
    integer x;
    x := 10;
    begin
      integer z;
      z := x + y;
      outinteger(1, z)
    end
  end;
  outinteger(1, x)
end
