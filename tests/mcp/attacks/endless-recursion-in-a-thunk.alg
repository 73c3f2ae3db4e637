comment expect stack overflow;
begin
  event array e[1:1];
  integer procedure again; begin wait(e[again]); again := 1 end;
  wait(e[again])
end
