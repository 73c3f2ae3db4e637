% Reads numbers up to a 0, and prints them in the opposite order, without the 0. It may use no array.
begin
  procedure reverse;
  begin
    integer x;
    ininteger(0, x);
    % Replace the next line.
    outinteger(1, x)
  end;

  reverse
end
