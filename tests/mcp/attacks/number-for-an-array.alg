comment expect invalid operand;
begin
  procedure copied(b); value b; array b; outreal(1, b[1]);
  procedure pass(p); procedure p; p(4"C80020000005");
  pass(copied)
end
