begin
  integer procedure sum(k, low, high, term); value low, high; integer k, low, high, term;
  begin
    integer total;
    for k := low step 1 until high do
      total := total + term;
    sum := total
  end;

  integer i;
  outinteger(1, sum(i, 1, 3, i * i))
end
