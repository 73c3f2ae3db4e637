begin outstring(1, "33") end
