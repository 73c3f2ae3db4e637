% Doubles a variable, which VALC leaves in A, and then a sum, which ADD leaves in B.
begin
  real x;
  inreal(0, x);
  outreal(1, TWICE(x)); outreal(1, TWICE(x + 1))
end
