% Reads the operands, and prints what GCD makes of them.
begin
  integer a, b;
  ininteger(0, a); ininteger(0, b);
  outinteger(1, GCD(a, b))
end
