comment expect sequence error;
begin
  task t;
  procedure leap; go to out;
  process leap [t]; join(t);
  out:
end
