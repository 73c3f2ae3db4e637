comment A coroutine that hands over the moves of the towers of Hanoi one at a time.

        It has a stack of its own, so it can stop in the depths of its recursion and go on from there when continued;
begin
  integer disc, source, target;
  task solver;

  procedure move(n, from, via, onto); value n, from, via, onto; integer n, from, via, onto;
    if n > 0 then
    begin
      move(n - 1, from, onto, via);
      disc := n; source := from; target := onto;
      continue;
      move(n - 1, via, from, onto)
    end move;

  call move(3, 1, 2, 3) [solver];
  while alive(solver) do
  begin
    outstring(1, "disc "); outinteger(1, disc); outstring(1, "from "); outinteger(1, source);
    outstring(1, "to "); outinteger(1, target); outstring(1, "\n");
    continue(solver)
  end
end
