comment expect invalid operand;
begin
  array a[0:9];
  procedure pass(p); procedure p; p(a);
  pass(cause)
end
