% The Z machine, whose instructions have three addresses. Each is declared with what it does.

machine z := zinalgol;

interpreter zinalgol(pc);
begin
  instruction sum(a, b, c); real a, b, c; a := b + c;
  instruction difference(a, b, c); real a, b, c; a := b - c;
  instruction product(a, b, c); real a, b, c; a := b * c;
  instruction equal(a, b, l); real a, b; label l; if a = b then setpc(pc, l);
  instruction less(a, b, l); real a, b; label l; if a < b then setpc(pc, l);
  instruction result1(a, p, b); real a; a := p(b);
  instruction result2(a, p, b, c); real a; a := p(b, c);
  instruction result4(a, p, b, c, d, e); real a; a := p(b, c, d, e);

  comment The god-given operations, for an interpreter that is written in Z;
  instruction tick(stepped, guest); real stepped; stepped := if singlestep(guest) then 1 else 0;
  instruction send(guest, l); label l; setpc(guest, l);

  while singlestep(pc) do
end zinalgol;
