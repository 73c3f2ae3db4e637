begin outstring(1, "36 25") end
