% Reads a and b. Prints a * b - (a + 2).
program formula
  integer a, b, x

  % This reads the input. Leave it as it is.
  MKST; NAMC ininteger; ZERO; NAMC a; STFF; ENTR
  MKST; NAMC ininteger; ZERO; NAMC b; STFF; ENTR

  % Your operators go here. They must leave the answer on top of the stack.
  ZERO

  % This stores the answer in x, and prints it. Leave it as it is.
  NAMC x; STOD
  MKST; NAMC outinteger; ONE; VALC x; ENTR
end
