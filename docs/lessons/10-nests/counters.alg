% Reads two steps. Makes two counters, each of which goes up by its own step. With 2 and 10 it prints 2 10 4 20 6.
begin
  integer count, stride;

  retained closure procedure counter(by); value by; integer by;
  begin
    integer procedure next;
    begin count := count + stride; next := count end;

    stride := by;
    counter := next
  end counter;

  closure one, other; integer n;
  ininteger(0, n); one := counter(n);
  ininteger(0, n); other := counter(n);
  outinteger(1, one); outinteger(1, other); outinteger(1, one); outinteger(1, other); outinteger(1, one)
end
