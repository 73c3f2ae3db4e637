begin
  integer a, b; real x;
  a := 9; b := 4;
  a := a - b;
  x := 0.5;
  x := a - x;
  outinteger(1, a); outreal(1, x)
end
