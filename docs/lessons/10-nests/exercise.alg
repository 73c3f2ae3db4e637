comment Reads two steps. Each counter should go up by its own step: with 2 and 10 it should print 2 10 4 20;
begin
  integer count, stride;

  retained closure procedure counter(by); value by; integer by;
  begin
    integer procedure next;
      next := count := count + stride;
    stride := by;
    counter := next
  end counter;

  closure one, other; integer n;
  ininteger(0, n); one := counter(n);
  ininteger(0, n); other := counter(n);
  outinteger(1, one); outinteger(1, other); outinteger(1, one); outinteger(1, other)
end
