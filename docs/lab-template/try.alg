comment Reads two numbers, and prints how far apart they are;
begin
  integer a, b;
  ininteger(0, a); ininteger(0, b);
  outinteger(1, DIST(a, b))
end
