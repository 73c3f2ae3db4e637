comment expect invalid operand;
begin
  procedure pass(p); procedure p; p(1, 4"6C0000000005");
  pass(outstring)
end
