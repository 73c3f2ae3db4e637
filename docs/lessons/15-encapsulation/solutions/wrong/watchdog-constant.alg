begin
  outstring(1, "stopped\n")
end
