begin
  integer a, b;
  ininteger(0, a); ininteger(0, b);
  outinteger(1, a); outinteger(1, b); outinteger(1, 2 * a); outinteger(1, 2 * b); outinteger(1, 3 * a)
end
