% Reads n, and prints the last three digits of 3 to the power n. It must work for n in the millions.
begin
  integer n;

  integer procedure power(n); value n; integer n;
    if n = 0 then power := 1
    else
    begin
      integer half;
      half := power(n div 2);
      if n mod 2 = 0 then power := (half * half) mod 1000 else power := (3 * half * half) mod 1000
    end;

  ininteger(0, n);
  outinteger(1, power(n))
end
