begin outstring(1, "2 10 4 20 6") end
