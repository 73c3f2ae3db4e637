comment expect sequence error;
begin
  continue
end
