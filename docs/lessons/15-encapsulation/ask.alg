begin
  outinteger(1, nesting); outstring(1, "\n");
  encapsulate(150000, "", "")
end
