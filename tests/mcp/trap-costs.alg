comment Reads two numbers. It then reads the clock so many times, and prints so many lines. In an encapsulated machine
        each reading of the clock is one trap;
begin
  integer readings, lines, i; real time;
  ininteger(0, readings); ininteger(0, lines);
  for i := 1 step 1 until readings do time := clock;
  for i := 1 step 1 until lines do outstring(1, "A line of forty characters, more or less\n")
end
