% Reads n, and prints the last three digits of 3 to the power n. It must work for n in the millions.
begin
  integer n;

  integer procedure power(n); value n; integer n;
    power := if n = 0 then 1 else (power(n div 2) * power(n div 2) * (if n mod 2 = 1 then 3 else 1)) mod 1000;

  ininteger(0, n);
  outinteger(1, power(n))
end
