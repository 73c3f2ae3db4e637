begin outstring(1, "187") end
