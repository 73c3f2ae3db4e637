begin
  include "check.inc";
  integer i; real x; Boolean b; integer array whole[1:3]; array part[1:3];
  real procedure asReal(r); real r; asReal := r;
  real procedure asInteger(n); integer n; asInteger := n;
  real procedure integerValue(n); value n; integer n; integerValue := n;
  procedure setReal(r, v); value v; real r, v; r := v;
  procedure setInteger(n, v); value v; integer n; real v; n := v;
  real procedure readThrough(n); integer n; readThrough := asReal(n);
  procedure setThrough(n, v); value v; integer n; real v; setReal(n, v);
  real procedure readElement(a); integer array a; readElement := a[1] + asReal(a[1]);
  procedure setElement(a); array a; a[1] := 2.5;
  procedure setIntegerElements(a); integer array a; begin a[1] := 2.5; setReal(a[2], 3.5) end;
  real procedure copied(a); value a; integer array a; begin a[2] := 0; copied := a[1] end;
  procedure both(r, s); real r, s; r := s := 2.5;
  real procedure half; half := 0.5;
  real procedure apply(f, v); real procedure f; real v; apply := f(v);
  real procedure applyInteger(f); integer procedure f; applyInteger := f(0.25) + f(1.5);
  real procedure constant(f); real procedure f; constant := f + asReal(f);
  procedure flip(c); Boolean c; c := not c;
  procedure three(u, v, w); value w, u; integer u, v, w; note(v);
  procedure relay(p); procedure p; p(note(1), note(2), note(3));
  procedure increase(n); value n; integer n; begin setInteger(n, n + 1); is(n, 6) end;
  integer procedure depth(n, t); value n; integer n, t; depth := if n = 0 then t else depth(n - 1, t + n);
  procedure shadow(s); integer s; begin real s; s := 0.5; is(s, 0.5) end;
  integer procedure twice(twice2); value twice2; integer twice2;
  begin twice := 1; if twice2 > 0 then twice := 2 * twice2; twice2 := 0 end;

  comment A parameter is converted to its specified type, by name too;
  x := 2.6; is(asInteger(x), 3); is(asInteger(x + 1), 4); is(integerValue(x), 3); is(asInteger(half), 1);
  setReal(i, 2.5); is(i, 3); setInteger(x, 2.5); is(x, 3); setReal(whole[2], 1.5); is(whole[2], 2);
  x := part[1] := 2.6; is(readThrough(x), 3); is(readThrough(part[1]), 3); is(readThrough(x * 2), 5);
  setThrough(x, 4.5); is(x, 5); setThrough(part[2], 4.5); is(part[2], 5);
  is(readElement(part), 6); is(copied(part), 3); is(part[2], 5);
  setElement(whole); is(whole[1], 3); setIntegerElements(part); is(part[1], 3); is(part[2], 4);
  both(x, i); is(x, 2.5); is(i, 3);

  comment Procedures as parameters, the MCP's and the firmware's too;
  near(apply(sqrt, 16), 4); is(apply(entier, 2.7), 2); is(apply(integerValue, 2.7), 3); is(apply(asInteger, 2.7), 3);
  is(apply(CHSN, 2), -2); is(applyInteger(asReal), 2); is(constant(half), 1); is(asReal(maxint), maxint);
  relay(three); noted(1322);
  three(note(1), note(2), note(3)); noted(1322);
  asReal(note(7)); half; noted(7);

  b := false; flip(b); holds(b);
  i := 5; increase(i); is(i, 5); shadow(i); is(i, 5);
  is(depth(100, 0), 5050); is(twice(0), 1); is(twice(4), 8);
  passed
end
