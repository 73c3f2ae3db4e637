% Reads three numbers, each into a variable called x. Prints the first times the second, minus the third.
program hidden
  integer answer, x
  MKST; NAMC ininteger; ZERO; NAMC x; STFF; ENTR
  begin
    integer x
    MKST; NAMC ininteger; ZERO; NAMC x; STFF; ENTR
    begin
      integer unused, spare, x
      MKST; NAMC ininteger; ZERO; NAMC x; STFF; ENTR

      % Change only the next line.
      VALC [2,2]; VALC [3,2]; MULT; VALC [4,2]; SUBT

      NAMC answer; STOD
    end
  end
  MKST; NAMC outinteger; ONE; VALC answer; ENTR
end
