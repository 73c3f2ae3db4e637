begin outstring(1, "13") end
