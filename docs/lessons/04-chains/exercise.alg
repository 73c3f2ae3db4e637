comment Reads n, and prints 3 to the power n, modulo 1000. It should do so for n in the millions;
begin
  integer procedure power(n); value n; integer n;
    power := if n = 0 then 1 else 3 * power(n - 1) mod 1000;

  integer n;
  ininteger(0, n);
  outinteger(1, power(n))
end
