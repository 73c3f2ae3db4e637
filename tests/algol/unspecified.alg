begin
  comment Formals with no specification, as the Revised Report allows, stand for anything;
  include "check.inc";
  integer i; real x; Boolean b; integer array v[-1:1], m[1:2, 3:4];
  switch s := wrong, third;
  real procedure read(a); read := a;
  procedure write(a, e); a := e;
  procedure jump(l); goto l;
  procedure pass(p, a); p(a);
  procedure passElement(p, a, k); p(a[k]);
  procedure passChoice(p, c, a1, a2); p(if c then a1 else a2);
  procedure show(a); note(a);
  procedure clear(a); a := 0;
  real procedure corner(a, flat); corner := if flat then a[1] else a[2, 4];
  real procedure power(a, e); power := a ^ e;
  integer procedure size(text); size := length(text);
  procedure count(k, last, action); for k := 1 step 1 until last do action;
  procedure tick; note(i);

  write(i, 2.5); is(i, 3); write(x, 2.5); is(x, 2.5); write(v[0], 2.5); is(v[0], 3); write(b, i > 2); holds(b);
  v[1] := 5; m[2, 4] := 6; is(corner(v, true), 5); is(corner(m, false), 6);
  is(power(-2, 3), -8); near(power(4, 0.5), 2); is(power(0.5, -1), 2);
  is(size("four"), 4); count(i, 3, tick); noted(123);
  passElement(show, v, 1); passChoice(show, false, 1, 2); pass(show, read(3)); noted(523);
  passElement(clear, v, 1); is(v[1], 0);
  pass(jump, first); unreachable;
first:
  passChoice(jump, false, wrong, second); unreachable;
second:
  passElement(jump, s, 2);
wrong:
  unreachable;
third:
  passed
end
