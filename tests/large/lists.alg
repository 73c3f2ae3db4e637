BEGIN
$ INCLUDE "checking.inc"
  EBCDIC ARRAY LINE[0:79], NAMES[0:3, 0:5]; ARRAY TABLE[0:3, 0:1]; INTEGER I;

  % The subscripts of a row in a list are evaluated once.
  REPLACE NAMES[1, 0] BY "FIRST "; REPLACE NAMES[2, 0] BY "SECOND";
  WRITE(LINE, <2A6>, NAMES[I := I + 1, *], NAMES[I := I + 1, *]);
  CHECK(LINE = "FIRST SECOND" AND I = 2);
  FILL TABLE[3, *] WITH 7, 8;
  WRITE(LINE, <2I2>, TABLE[I := I + 1, *]);
  CHECK(LINE = " 7 8" AND I = 3);
  DONE
END.
