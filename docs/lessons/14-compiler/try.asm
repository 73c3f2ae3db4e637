% Reads a and b, and prints what the code in the middle makes of them.
program translated
  integer a, b, x
  MKST; NAMC ininteger; ZERO; NAMC a; STFF; ENTR
  MKST; NAMC ininteger; ZERO; NAMC b; STFF; ENTR

  % Put what your translator printed in the place of the next line.
  VALC a

  NAMC x; STOD
  MKST; NAMC outinteger; ONE; VALC x; ENTR
end
