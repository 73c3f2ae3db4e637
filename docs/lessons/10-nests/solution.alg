comment Reads two steps. Each counter goes up by its own step: with 2 and 10 it prints 2 10 4 20;
begin
  retained closure procedure counter(by); value by; integer by;
  begin
    integer count;
    integer procedure next;
      next := count := count + by;
    counter := next
  end counter;

  closure one, other; integer n;
  ininteger(0, n); one := counter(n);
  ininteger(0, n); other := counter(n);
  outinteger(1, one); outinteger(1, other); outinteger(1, one); outinteger(1, other)
end
