comment expect invalid operand;
begin
  array a[0:9];
  procedure pass(p); procedure p; p(1, a);
  pass(outstring)
end
