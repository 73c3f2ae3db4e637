begin
  real procedure sum(k, low, high, term); value low, high; integer k, low, high; real term;
  begin
    real total;
    for k := low step 1 until high do
      total := total + term;
    sum := total
  end sum;

  integer i;
  outreal(1, sum(i, 1, 3, i * i))
end
