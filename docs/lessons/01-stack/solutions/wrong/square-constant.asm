program constant
  MKST; NAMC outinteger; ONE; LT16 19; ENTR
end
