% A postfix machine, whose stack is a list of cells. Its interpreter is code of the L machine, so include l.alg too.
%
%     push(x)    put x on the stack      combine(p)    replace the top two by p(second, top)
%     pop(x)     take the top into x     loop(n, l)    subtract 1 from n, and go to l unless that leaves it below 0
%     duplicate  copy the top            exchange      exchange the top two

machine postfix := postfixinl;

interpreter postfixinl(pc); on l;
begin
  closure stack, unused;
  integer kind, top, second;

  instruction push(x); integer x; make(stack, 0, x, stack, unused, unused);
  instruction pop(x); integer x; split(stack, kind, x, stack, unused, unused);

  instruction duplicate;
  begin
    closure rest;
    split(stack, kind, top, rest, unused, unused);
    make(stack, 0, top, stack, unused, unused)
  end;

  instruction exchange;
  begin
    split(stack, kind, top, stack, unused, unused); split(stack, kind, second, stack, unused, unused);
    make(stack, 0, top, stack, unused, unused); make(stack, 0, second, stack, unused, unused)
  end;

  instruction combine(p); integer procedure p;
  begin
    split(stack, kind, top, stack, unused, unused); split(stack, kind, second, stack, unused, unused);
    compute(second, p, top);
    make(stack, 0, second, stack, unused, unused)
  end;

  instruction loop(n, target); integer n; label target;
  begin
    count(n, again); jump(out);
  again:
    steer(pc, target);
  out:
  end;

ifetch: advance(pc, ifetch)
end postfixinl;
