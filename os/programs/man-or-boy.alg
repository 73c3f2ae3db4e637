comment Knuth's test of whether a compiler gets recursion, non-local variables and call by name right.

        Each activation of A has a B of its own, which changes that activation's k wherever it is called from;
begin
  real procedure A(k, x1, x2, x3, x4, x5); value k; integer k; real x1, x2, x3, x4, x5;
  begin
    real procedure B;
    begin
      k := k - 1;
      B := A := A(k, B, x1, x2, x3, x4)
    end B;
    if k <= 0 then A := x4 + x5 else B
  end A;

  integer k;
  for k := 0 step 1 until 10 do outreal(1, A(k, 1, -1, -1, 1, 0));
  outstring(1, "\n")
end
