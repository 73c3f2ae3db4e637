% The L machine, for work on lists. A cell has a kind, a number and three links.
%
% A cell is nothing but a retained activation of `cell`, so the MCP's collector looks after it. The machine holds cells
% only in closure variables, and needs to tell the collector nothing.

retained closure procedure cell(kind, number, first, second, third); value kind, number, first, second, third;
  integer kind, number; closure first, second, third;
begin
  procedure open(k, n, a, b, c); integer k, n; closure a, b, c;
  begin
    k := kind; n := number; a := first; b := second; c := third
  end open;

  cell := open
end cell;

machine l := linalgol;

interpreter linalgol(pc);
begin
  instruction make(r, k, n, a, b, c); integer k, n; closure r, a, b, c; r := cell(k, n, a, b, c);
  instruction split(r, k, n, a, b, c); integer k, n; closure r, a, b, c; r(k, n, a, b, c);
  instruction copy(a, b); closure a, b; a := b;
  instruction set(m, n); integer m, n; m := n;
  instruction compute(m, p, n); integer m, n; integer procedure p; m := p(m, n);
  instruction jump(target); label target; setpc(pc, target);
  instruction equal(m, n, target); integer m, n; label target; if m = n then setpc(pc, target);
  instruction select(n, s); integer n; switch s; setpc(pc, s[n]);
  instruction count(n, target); integer n; label target;
  begin
    n := n - 1;
    if n >= 0 then setpc(pc, target)
  end count;

  comment The god-given operations, for an interpreter that is written in L;
  instruction advance(guest, target); label target; if singlestep(guest) then setpc(pc, target);
  instruction steer(guest, target); label target; setpc(guest, target);

  while singlestep(pc) do
end linalgol;
