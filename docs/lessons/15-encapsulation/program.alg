begin
  integer i;
  for i := 1 step 1 until 4 do
  begin
    delay(10);
    outstring(1, "tick "); outinteger(1, i); outstring(1, "\n")
  end
end
