% Reads a. Prints a*a*a + 2*a*a + 3*a + 4, multiplying only twice.
program cubic
  integer a, x

  % This reads the input. Leave it as it is.
  MKST; NAMC ininteger; ZERO; NAMC a; STFF; ENTR

  % Your operators go here. They must leave the answer on top of the stack.
  VALC a; VALC a; MULT; VALC a; MULT; LT8 2; VALC a; MULT; VALC a; MULT; ADD; LT8 3; VALC a; MULT; ADD; LT8 4; ADD

  % This stores the answer in x, and prints it. Leave it as it is.
  NAMC x; STOD
  MKST; NAMC outinteger; ONE; VALC x; ENTR
end
