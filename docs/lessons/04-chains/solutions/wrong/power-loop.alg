% Reads n, and prints the last three digits of 3 to the power n. It must work for n in the millions.
begin
  integer n;

  integer procedure power(n); value n; integer n;
  begin integer i, p; p := 1; for i := 1 step 1 until n mod 100 do p := (3 * p) mod 1000; power := p end;

  ininteger(0, n);
  outinteger(1, power(n))
end
