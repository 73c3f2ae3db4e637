% Reads the operands, and prints what MIRROR makes of them.
begin
  integer n;
  ininteger(0, n);
  outinteger(1, MIRROR(n))
end
