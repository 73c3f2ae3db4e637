comment expect wrong number of parameters;
begin
  procedure pass(p); procedure p; p(1);
  pass(outinteger)
end
