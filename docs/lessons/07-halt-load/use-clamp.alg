% Reads a number and two limits, and prints the number brought within them.
begin
  integer n, low, high;
  ininteger(0, n); ininteger(0, low); ininteger(0, high);
  outinteger(1, clamp(n, low, high))
end
