comment expect left the call;
begin
  event array e[1:1];
  integer procedure leave; go to out;
  procure(e[leave]);
out: fault("left the call", 0)
end
