begin outstring(1, "LT8 4") end
