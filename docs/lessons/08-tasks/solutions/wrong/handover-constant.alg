begin outstring(1, "1 4 9") end
