begin
  include "check.inc";
  define size = 4 #, square(v) = ((v) * (v)) #;
  integer i, top; real x; Boolean b; integer array a[0:size];
  procedure setLow(n); integer n; n.[3:4] := 9;
  integer procedure spoil; begin x.[7:4] := 3; spoil := 1 end;
  integer procedure packed; begin packed := 0; packed.[7:4] := 2 end;

  comment Partial words;
  x := 4"123456789ABC"; is(x.[47:8], 4"12"); is(x.[3:8], 4"C1"); is(x.[47:24].[7:8], 4"56"); is((-1).[46:1], 1);
  top := 15; is(x.[top:top - 7], 4"9A");
  x := 0; x.[7:4] := 31; is(x, 4"F0"); x.[top:4] := 6 / 3; is(x, 4"20F0");
  x := 0; x.[3:4] := spoil; is(x, 4"31");
  a[1] := 0; a[note(1)].[7:4] := note(2); noted(12); is(a[1], 32); a[1].[top:1] := 1; is(a[1], 32800);
  i := x.[1:2] := a[2].[5:2] := 3; is(i, 3); is(x, 4"33"); is(a[2], 48);
  i := 16; setLow(i); is(i, 25); setLow(a[2]); is(a[2], 57); is(packed, 32);
  i := a[3] := 4"FFFFFFFFFFFF"; is(CBON(i) + CBON(a[3]), 96);

  comment Transfers and operators;
  is(integer(2.5), 3); is(integert(-2.9), -2); is(real(2 > 1), 1); holds(Boolean(3)); holds(not Boolean(2));
  b := false; b.[5:1] := true; holds(b.[5:1] and not b);
  is(7.5 div 2, 3); is(7.5 mod 2, 1.5); is(LOG2(255), 8); is(ISOL(4"F0", 7, 4), 15); is(LAND(12, 10), 8);

  comment Statements;
  i := 0; while i < 3 do i := note(i + 1); while false do unreachable; noted(123);
  do begin note(i); i := i - 1 end until i = 0; do note(9) until true; noted(3219);
  for x := 0, 0.6, 2, 3 do case x of begin note(1); ; begin note(3); note(4) end; if true then note(5) end;
  noted(1345);

  comment Defines;
  is(square(size - 1), 9);
  begin integer size; size := 2; is(square(size), 4) end;
  begin define twice(s) = begin s; s end #; twice(note(size)); noted(44) end;
  passed
end
