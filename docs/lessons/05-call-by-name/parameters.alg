begin
  integer a, b;

  procedure bump(x, y); value x; integer x, y;
  begin
    x := x + 1;
    y := y + 1
  end;

  a := 10; b := 20;
  bump(a, b);
  outinteger(1, a); outinteger(1, b)
end
