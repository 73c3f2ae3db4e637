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
      VALC x; VALC x; MULT; VALC x; SUBT

      NAMC answer; STOD
    end
  end
  MKST; NAMC outinteger; ONE; VALC answer; ENTR
end
