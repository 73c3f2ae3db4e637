begin
  outinteger(1, SUCC(41))
end
