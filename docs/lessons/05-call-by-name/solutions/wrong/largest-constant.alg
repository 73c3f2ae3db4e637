begin outstring(1, "9 6") end
