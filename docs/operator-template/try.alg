comment Calls the operator of operator.mc as if it were a function;
begin
  outinteger(1, LARGER(3, 8));
  outinteger(1, LARGER(8, 3))
end
