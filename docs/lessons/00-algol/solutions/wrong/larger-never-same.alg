% Reads two integers. Prints the larger, or the word "same".
begin
  integer a, b;
  ininteger(0, a); ininteger(0, b);
  if a > b then outinteger(1, a) else outinteger(1, b)
end
