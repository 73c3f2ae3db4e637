begin outstring(1, "9") end
