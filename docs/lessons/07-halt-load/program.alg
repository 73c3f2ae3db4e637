begin
  outinteger(1, 6700)
end
