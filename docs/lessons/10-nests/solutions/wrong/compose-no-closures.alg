begin
  integer a, b, x;
  ininteger(0, a); ininteger(0, b); ininteger(0, x);
  outinteger(1, (x + a) * b); outinteger(1, x * b + a)
end
