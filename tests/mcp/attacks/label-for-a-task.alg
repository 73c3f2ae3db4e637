comment expect invalid operand;
begin
  procedure pass(p); procedure p; p(here);
  here: pass(terminate)
end
