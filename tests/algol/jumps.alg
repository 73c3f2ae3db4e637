begin
  include "check.inc";
  integer i;
  switch chain := landed, chain[i - 1], chain[next];
  integer procedure next; begin i := i - 1; next := i end;
  integer procedure escape(l); label l; begin escape := 1; goto l end;

  comment Each activation has its own label;
  procedure nest(n, l); value n, l; integer n; label l;
  begin
    if n = 4 then goto l;
    nest(n + 1, if n = 2 then here else l);
    if n > 1 then unreachable;
  here:
    note(n)
  end;
  procedure relay(p, l); procedure p; label l; p(4, l);
  integer procedure keeps;
  begin procedure leave; goto out; keeps := 7; leave; keeps := 8; out: end;
  procedure again(n); value n; integer n;
  top: begin note(n); n := n - 1; if n > 0 then goto top end;

  nest(1, wrong); noted(21);
  relay(nest, one); unreachable;
one:
  is(keeps, 7); again(3); noted(321);
  i := 3; goto chain[3];
wrong:
  unreachable;
landed:
  comment Out of a half-finished expression, a half-built call and an array's bounds, many times over;
  for i := 1 step 1 until 300 do
  begin
    is(1, 2 + 3 * (4 + escape(two))); unreachable;
  two:
    begin array big[1:20000], never[1:escape(three)]; big[1] := 0; unreachable end;
  three:
    begin array big[1:20000]; big[20000] := i; goto four end;
  four:
  end;

  begin
    switch state := up, down, off;
    procedure stopHere; goto state[3];
    i := 0;
  up: i := note(i + 1); goto state[if i < 3 then 1 else 1.5];
  down: i := note(i - 1); if i = 1 then stopHere; goto state[2];
  off: noted(12321)
  end;

  comment Into a compound statement and into a conditional one;
  goto inside;
  begin unreachable; inside: note(1) end;
  goto consequence;
  if false then consequence: note(2) else unreachable;
  goto alternative;
  if true then unreachable else alternative: other: note(3);
  noted(123);
  go to (if i = 0 then wrong else (last));
last:
  passed
end
