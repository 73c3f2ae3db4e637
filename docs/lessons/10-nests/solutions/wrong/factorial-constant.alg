begin outstring(1, "1") end
