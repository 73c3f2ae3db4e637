begin outstring(1, "30") end
