begin outstring(1, "6 1 2 3") end
