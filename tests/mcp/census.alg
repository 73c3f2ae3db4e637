comment A bystander. It checks that its own data is unharmed, and counts free memory once everyone else has gone;
begin
  integer array mine[1:200];
  integer i, round, free;
  for round := 1 step 1 until 5 do
  begin
    for i := 1 step 1 until 200 do
    begin
      if mine[i] != (round - 1) * i then fault("harmed", i);
      mine[i] := round * i
    end;
    delay(0.01)
  end;
  delay(3600);
  for i := 1 step 1 until 200 do if mine[i] != 5 * i then fault("harmed", i);
  free := freememory;
  outstring(1, "free "); outinteger(1, free); outstring(1, "\n")
end
