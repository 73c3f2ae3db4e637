begin outstring(1, "4") end
