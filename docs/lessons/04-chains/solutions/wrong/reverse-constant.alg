begin outstring(1, "3 2 1") end
