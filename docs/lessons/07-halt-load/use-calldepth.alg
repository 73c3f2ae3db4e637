% Prints calldepth in the program itself, and then at the bottom of two recursions.
begin
  integer depth;
  procedure down(n); value n; integer n;
    if n = 1 then depth := calldepth else down(n - 1);
  procedure wide(n, a, b); value n, a, b; integer n, a, b;
    if n = 1 then depth := calldepth else wide(n - 1, a, b);

  depth := calldepth; outinteger(1, depth);
  down(3); outinteger(1, depth);
  wide(7, 0, 0); outinteger(1, depth)
end
