% The cases of `^` in section 3.3.4.3 of the Modified Report. The compiler chooses among them by the operands' types.

comment An integer to an integer power, which must not be negative;
private integer procedure expi(i, j); value i, j; integer i, j;
begin
  if j < 0 then failNoting("invalid operand", "An integer has no negative integer power. Write the base as a real.");
  if (i > 1 or i < -1) and j > 39 then fail("integer overflow");
  expi := expn(i, j)
end expi;

comment A real to an integer power, by repeated squaring;
private real procedure expn(x, n); value x, n; real x; integer n;
begin
  real product;

  comment A negative power ends by taking a reciprocal. That of a huge number is zero, so the number need not overflow;
  define huge = 1e60 #, times(a, b) = (if n > 0 then a * b else if abs(a) > huge / abs(b) then huge else a * b) #;

  if x = 0 and n <= 0 then failNoting("invalid operand", "Zero has only positive powers.");
  if n < 0 and x > -1 and x < 1 then
  begin
    x := 1 / x; n := -n                         % reals reach further up than down
  end;
  product := 1;
  for product := if n.[0:1] = 1 then times(product, x) else product while n > 1 or n < -1 do
  begin
    x := times(x, x);
    n.mantissaBits := n.[38:38]                 % halve it, and keep its sign
  end;
  expn := if n < 0 then 1 / product else product
end expn;

comment A real to a real power. The whole part of the power is done by multiplying, which loses less;
private real procedure expr(x, y); value x, y; real x, y;
  if x > 0 then
    expr := if y > 64 or y < -64 then exp(y * ln(x)) else expn(x, integert(y)) * exp((y - integert(y)) * ln(x))
  else if x < 0 then failNoting("invalid operand", "A negative number has no real power.")
  else if y <= 0 then failNoting("invalid operand", "Zero has only positive powers.");

comment A power whose operands' types were not known until now. A number in integer form counts as an integer;
private real procedure expany(x, y); value x, y; real x, y;
  expany := if y.exponentBits = 0 then expn(x, y) else expr(x, y);

comment The same, where every digit counts. A power of integers that is too large for one is then a fault;
private real procedure expexact(x, y); value x, y; real x, y;
  expexact := if x.exponentBits = 0 and y.exponentBits = 0 and y >= 0 then expi(x, y) else expany(x, y);
