begin outstring(1, "680400") end
