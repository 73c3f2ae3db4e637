begin
  real a, b;
  inreal(0, a); inreal(0, b);
  outinteger(1, GCD(a, b))
end
