begin
  retained closure procedure counter(from); value from; integer from;
  begin
    integer procedure next;
    begin from := from + 1; next := from end;

    counter := next
  end counter;

  closure one, other;
  one := counter(10);
  other := counter(50);
  outinteger(1, one); outinteger(1, other); outinteger(1, one)
end
