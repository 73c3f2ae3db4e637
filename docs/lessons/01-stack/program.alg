begin
  integer a, b, x;
  procedure show(n); value n; integer n; outinteger(1, n);

  a := 7; b := 3;
  x := (a + b) * (a - b);
  show(x)
end
