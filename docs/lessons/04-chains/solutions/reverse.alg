% Reads numbers up to a 0, and prints them in the opposite order, without the 0. It may use no array.
begin
  procedure reverse;
  begin
    integer x;
    ininteger(0, x);
    if x != 0 then
    begin
      reverse;
      outinteger(1, x)
    end
  end;

  reverse
end
