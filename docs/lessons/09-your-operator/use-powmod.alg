% Reads the operands, and prints what POWMOD makes of them.
begin
  integer base, exponent, modulus;
  ininteger(0, base); ininteger(0, exponent); ininteger(0, modulus);
  outinteger(1, POWMOD(base, exponent, modulus))
end
