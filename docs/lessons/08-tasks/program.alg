begin
  task array child[1:3];
  event start; integer order, i;

  procedure work(digit); value digit; integer digit;
  begin
    wait(start);
    order := 10 * order + digit
  end work;

  for i := 1, 2, 3 do
  begin
    process work(i) [child[i]];
    delay(0.1)
  end;
  cause(start);
  for i := 1, 2, 3 do join(child[i]);
  outinteger(1, order)
end
