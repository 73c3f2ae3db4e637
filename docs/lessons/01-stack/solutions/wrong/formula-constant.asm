program constant
  MKST; NAMC outinteger; ONE; LT16 12; ENTR
end
