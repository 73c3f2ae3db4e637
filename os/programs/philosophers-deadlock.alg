comment Dining philosophers who all take the left fork first, and then wait for ever for the right one. The MCP reports
        who waits for whom. Compare philosophers;
begin
  include "parts/dining.alg";
  integer seat;
  for seat := 0 step 1 until 4 do process dine(seat, seat, (seat + 1) mod 5) [philosopher[seat]];
  for seat := 0 step 1 until 4 do join(philosopher[seat])
end
