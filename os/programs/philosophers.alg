comment Dining philosophers who cannot deadlock: each takes the lower-numbered fork first, so no circle of waiting can
        close. Compare philosophers-deadlock;
begin
  include "parts/dining.alg";
  integer seat;
  for seat := 0 step 1 until 3 do process dine(seat, seat, seat + 1) [philosopher[seat]];
  process dine(4, 0, 4) [philosopher[4]];
  for seat := 0 step 1 until 4 do join(philosopher[seat])
end
