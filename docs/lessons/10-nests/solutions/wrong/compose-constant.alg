begin outstring(1, "50 41") end
