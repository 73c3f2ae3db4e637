begin outstring(1, "3") end
