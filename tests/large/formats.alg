BEGIN
$ INCLUDE "checking.inc"
  EBCDIC ARRAY E[0:79], T[0:4]; INTEGER I, J; REAL X, Y; BOOLEAN B; DOUBLE D; STRING S; ARRAY A[0:2];
  FORMAT PAIR(2I3); LIST BOTH(I, J);
  DEFINE IS_(TEXT) = ; CHECK(E = TEXT AND E[LENGTH(TEXT)] = " " FOR 10) #;
  LABEL BAD;

  WRITE(E, <I4, F7.2, E11.3>, -12, 3.14159, 1234.5) IS_(" -12   3.14  1.235E+03");
  WRITE(E, <I2, F4.2, F3.2, X2, J, "|">, 100, 0.5, 0.25, 77) IS_("**0.50.25  77|");
  WRITE(E, <A3, C2, H4, K3, L5>, "ABC", "UVWXYZ", 255, 8, TRUE) IS_("ABCUV00FF010 TRUE");
  WRITE(E, <PI10, $F8.2, T22, "T">, 1234567, 9.5) IS_(" 1,234,567   $9.50   T");
  WRITE(E, <D28.20>, 1@@0 / 3) IS_("  3.33333333333333333333D-01");
  WRITE(E, <R8.2, R10.2>, 1.5, 1@9) IS_("    1.50  1.00E+09");
  WRITE(E, <*(I*, ",")>, 2, 1, 5, 3, 6) IS_("5,  6,");
  WRITE(E, <3U, U5, V4.1, V3>, 1, 2.5, "AB", 7, "F", 0.25, "I", 9) IS_("1 2.5 AB     7  0.3  9");
  WRITE(E, <"A",
$ SET OMIT
            "B",
$ POP OMIT
            $I3>, 5) IS_("A $5");
  I := 1; J := 2; WRITE(E, PAIR, BOTH) IS_("  1  2");
  FILL A WITH 4, 5, 6; WRITE(E, <3I2>, A) IS_(" 4 5 6");
  WRITE(E, <5I2>, FOR I := 2 STEP -1 UNTIL 0 DO A[I]) IS_(" 6 5 4");
  S := "text"; REPLACE T BY "ABCDE"; WRITE(E, <A5, A2, A3>, S, T[3], T) IS_(" textDEABC");
  X := 0.1; WRITE(E, /, J, X, B, "HI", 1@20) IS_("2, 0.1, FALSE, HI, 1.0E+20,");
  WRITE(E, */, J, X) IS_("J=2, X=0.1,");

  REPLACE E BY " 12 345 1.5E2ABT", " " FOR 64;
  READ(E, <I3, F4.1, E6.0, A2, L1>, I, X, Y, J, B); CHECK(I = 12 AND X = 34.5 AND Y = 150 AND J = "AB" AND B);
  REPLACE E BY "7, -2.5@1 WORD, 0.1", " " FOR 30;
  READ(E, /, I, X, S, D); CHECK(I = 7 AND X = -25 AND S = "WORD" AND D = 0.1@@0);
  REPLACE E BY "1X2"; CHECK(READ(E, <I3>, I));
  READ(E, <I3>, I) [::BAD]; CHECK(FALSE);
BAD:
  DONE
END.
