begin
  integer a, b, x;
  a := 7;
  b := 3;
  x := (a + b) * (a - b);
  outinteger(1, x)
end
