comment Reads n, and prints 3 to the power n, modulo 1000;
begin
  integer procedure power(n); value n; integer n;
    if n = 0 then power := 1
    else
    begin
      integer half;
      half := power(n div 2);
      power := half * half * (if n mod 2 = 1 then 3 else 1) mod 1000
    end;

  integer n;
  ininteger(0, n);
  outinteger(1, power(n))
end
