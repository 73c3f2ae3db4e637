% The Y machine, whose instructions have two addresses, and two interpreters of it. The second brings in the Z machine.
%
%     move(a, b)        a := b          jump(l)               go to l
%     add(a, b)         a := a + b      unlesszero(a, l)      go to l unless a = 0
%     subtract(a, b)    a := a - b      unlessless(a, l)      go to l unless a < 0
%     multiply(a, b)    a := a * b      apply1(a, p, b)       a := p(b)
%                                       apply2(a, p, b, c)    a := p(b, c)
%
% Two more hand on the god-given operations, so that an interpreter can be written in Y:
%
%     advance(guest, l)    carry out the guest's next instruction and go to l, unless its code has ended
%     steer(guest, l)      make the guest go to its label l

include "z.alg";

machine y := yinalgol;

interpreter yinalgol(pc);
begin
  instruction move(a, b); real a, b; a := b;
  instruction add(a, b); real a, b; a := a + b;
  instruction subtract(a, b); real a, b; a := a - b;
  instruction multiply(a, b); real a, b; a := a * b;
  instruction jump(l); label l; setpc(pc, l);
  instruction unlesszero(a, l); real a; label l; if a != 0 then setpc(pc, l);
  instruction unlessless(a, l); real a; label l; if a >= 0 then setpc(pc, l);
  instruction apply1(a, p, b); real a; a := p(b);
  instruction apply2(a, p, b, c); real a; a := p(b, c);
  instruction advance(guest, l); label l; if singlestep(guest) then setpc(pc, l);
  instruction steer(guest, l); label l; setpc(guest, l);

  while singlestep(pc) do
end yinalgol;

interpreter yinz(pc); on z;
begin
  instruction move(a, b); real a, b; sum(a, b, 0);
  instruction add(a, b); real a, b; sum(a, a, b);
  instruction subtract(a, b); real a, b; difference(a, a, b);
  instruction multiply(a, b); real a, b; product(a, a, b);
  instruction jump(l); label l; send(pc, l);

  instruction unlesszero(a, l); real a; label l;
  begin
    equal(a, 0, out); send(pc, l);
  out:
  end;

  instruction unlessless(a, l); real a; label l;
  begin
    less(a, 0, out); send(pc, l);
  out:
  end;

  instruction apply1(a, p, b); real a; result1(a, p, b);
  instruction apply2(a, p, b, c); real a; result2(a, p, b, c);

  instruction advance(guest, l); label l;
  begin
    real stepped;
    tick(stepped, guest); equal(stepped, 0, out); send(pc, l);
  out:
  end;

  instruction steer(guest, l); label l; send(guest, l);

  real stepped;
ifetch: tick(stepped, pc); less(0, stepped, ifetch)
end yinz;
