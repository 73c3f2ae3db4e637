% Uses GAP on two variables, and then on two sums, which leave A and B filled in another way.
begin
  real x, y;
  inreal(0, x); inreal(0, y);
  outinteger(1, GAP(x, y)); outinteger(1, 100 + GAP(x + 1, y + 1))
end
