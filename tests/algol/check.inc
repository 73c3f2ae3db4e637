comment What the programs of this folder check with. A wrong value is a fault, whose traceback has the line;
procedure is(got, wanted); value got, wanted; real got, wanted;
  if got != wanted then fault("unexpected value", got);
procedure near(got, wanted); value got, wanted; real got, wanted;
  if abs(got - wanted) > 1e-10 * abs(wanted) then fault("unexpected value", got);
procedure holds(claim); value claim; Boolean claim;
  if not claim then fault("false claim", 0);
procedure unreachable; fault("wrong way", 0);
procedure passed; outstring(1, "passed\n");

comment The digits noted so far, to show in what order things happen;
integer trail;
integer procedure note(digit); value digit; integer digit;
begin trail := 10 * trail + digit; note := digit end;
procedure noted(digits); value digits; integer digits;
begin is(trail, digits); trail := 0 end;
