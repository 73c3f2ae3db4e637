% Reads n, and prints the last three digits of 3 to the power n. It must work for n in the millions.
begin
  integer n;

  integer procedure power(n); value n; integer n;
    if n = 0 then power := 1 else power := (3 * power(n - 1)) mod 1000;

  ininteger(0, n);
  outinteger(1, power(n))
end
