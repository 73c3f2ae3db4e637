comment expect invalid operand;
begin
  setpriority(99)
end
