program constant
  MKST; NAMC outinteger; ONE; LT16 40; ENTR
end
