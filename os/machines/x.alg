% The X machine, which has one accumulator, and three interpreters of it. The third brings in the Y machine.
%
%     take(x)    accumulator := x             jump(l)           go to l
%     put(x)     x := accumulator             ifzero(l)         go to l if accumulator = 0
%     plus(x)    add x to the accumulator     ifless(l)         go to l if accumulator < 0
%     minus(x)   subtract x from it           call1(p, a)       accumulator := p(a)
%     times(x)   multiply it by x             call2(p, a, b)    accumulator := p(a, b)
%
% A procedure without parameters is called by `take`, like any other operand.

include "y.alg";

machine x := xinalgol;

comment X over the host;
interpreter xonhost; microcode "x.mc";

comment X over the boss machine, in the shape of Manthey's figure 8. The instructions are the OPTABLE;
interpreter xinalgol(pc);
begin
  real accumulator;
  instruction take(x); real x; accumulator := x;
  instruction put(x); real x; x := accumulator;
  instruction plus(x); real x; accumulator := accumulator + x;
  instruction minus(x); real x; accumulator := accumulator - x;
  instruction times(x); real x; accumulator := accumulator * x;
  instruction jump(l); label l; setpc(pc, l);
  instruction ifzero(l); label l; if accumulator = 0 then setpc(pc, l);
  instruction ifless(l); label l; if accumulator < 0 then setpc(pc, l);
  instruction call1(p, a); accumulator := p(a);
  instruction call2(p, a, b); accumulator := p(a, b);

  while singlestep(pc) do
end xinalgol;

comment X over Y, and so over whatever the variable y holds. Its loop and its instructions are all Y code;
interpreter xiny(pc); on y;
begin
  real accumulator;
  instruction take(x); real x; move(accumulator, x);
  instruction put(x); real x; move(x, accumulator);
  instruction plus(x); real x; add(accumulator, x);
  instruction minus(x); real x; subtract(accumulator, x);
  instruction times(x); real x; multiply(accumulator, x);
  instruction jump(l); label l; steer(pc, l);

  instruction ifzero(l); label l;
  begin
    unlesszero(accumulator, out); steer(pc, l);
  out:
  end;

  instruction ifless(l); label l;
  begin
    unlessless(accumulator, out); steer(pc, l);
  out:
  end;

  instruction call1(p, a); apply1(accumulator, p, a);
  instruction call2(p, a, b); apply2(accumulator, p, a, b);

ifetch: advance(pc, ifetch)
end xiny;
