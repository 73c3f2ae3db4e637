% Reads a and b. It should print (a - b) * (a - b) + b.
program exercise
  integer a
  integer b
  integer x

  MKST; NAMC ininteger; ZERO; NAMC a; STFF; ENTR        % ininteger(0, a)
  MKST; NAMC ininteger; ZERO; NAMC b; STFF; ENTR

  ZERO                                                  % replace this line: leave the answer on the stack
  NAMC x; STOD

  MKST; NAMC outinteger; ONE; VALC x; ENTR              % outinteger(1, x)
end
