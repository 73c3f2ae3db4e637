begin
  machine adder := plain;

  interpreter plain(pc);
  begin
    instruction add(v, n); integer v, n; v := v + n;
    instruction twice(v); integer v; v := 2 * v;
    while singlestep(pc) do
  end plain;

  integer total;
  procedure work; on adder;
  begin
    add(total, 20); add(total, 1); twice(total)
  end work;

  retained closure procedure counter(from); value from; integer from;
  begin
    integer procedure next;
      next := from := from + 1;
    counter := next
  end counter;

  closure tick;
  work;
  tick := counter(total);
  outinteger(1, tick); outinteger(1, tick)
end
