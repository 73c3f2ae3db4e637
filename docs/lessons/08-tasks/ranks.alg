% The urgent task is woken first. It must still run first.
begin
  task one, other; event start; integer order;
  procedure work(digit, rank); value digit, rank; integer digit, rank;
  begin setpriority(rank); wait(start); order := 10 * order + digit end;

  process work(1, 40) [one]; delay(0.1);
  process work(2, 30) [other]; delay(0.1);
  cause(start);
  join(one); join(other);
  outinteger(1, order)
end
