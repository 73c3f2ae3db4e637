begin
  integer total;

  machine adder := plain;

  interpreter plain(pc);
  begin
    instruction add(v, n); integer v, n; v := v + n;
    instruction twice(v); integer v; v := 2 * v;
    while singlestep(pc) do
  end plain;

  procedure work; on adder;
  begin
    add(total, 20); add(total, 1); twice(total)
  end work;

  work;
  outinteger(1, total)
end
