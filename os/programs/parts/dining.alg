comment Five philosophers at a round table, with a fork between each two. Each needs both forks to eat;
event array fork[0:4];
task array philosopher[0:4];

procedure dine(seat, first, second); value seat, first, second; integer seat, first, second;
begin
  integer meal;
  for meal := 1, 2 do
  begin
    procure(fork[first]);
    delay(0.01);                                % long enough for a neighbour to reach out too
    procure(fork[second]);
    outstring(1, "philosopher "); outinteger(1, seat); outstring(1, "eats meal "); outinteger(1, meal);
    outstring(1, "\n");
    liberate(fork[second]);
    liberate(fork[first])
  end
end dine;
