comment expect divide by zero;
begin
  event array e[1:2]; integer zero; procure(e[1 div zero])
end
