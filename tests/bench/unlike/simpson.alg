begin
  comment Real arithmetic through a formal procedure: Simpson's rule. Reads the number of rounds;
  real procedure simpson(f, a, b, n); value a, b, n; real procedure f; real a, b; integer n;
  begin
    real h, sum; integer i;
    h := (b - a) / n;
    sum := f(a) - f(b);
    for i := 1 step 2 until n do sum := sum + 4 * f(a + i * h) + 2 * f(a + (i + 1) * h);
    simpson := sum * h / 3
  end;
  real procedure witch(x); value x; real x; witch := 4 / (1 + x * x);
  real procedure cubic(x); value x; real x; cubic := (x - 1.5) * x * x + 0.25;
  integer rounds, round; real result;
  ininteger(0, rounds);
  for round := 1 step 1 until rounds do result := simpson(witch, 0, 1, 5000) + simpson(cubic, -1, 3, 5000);
  outreal(1, result)
end
