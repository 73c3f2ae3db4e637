program constant
  MKST; NAMC outinteger; ONE; LT16 26; ENTR
end
