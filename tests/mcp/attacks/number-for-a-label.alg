comment expect invalid operand;
begin
  real x;
  procedure jump(l); label l; go to l;
  procedure pass(p); procedure p; p(x);
  x := 4"800000084000"; pass(jump)
end
