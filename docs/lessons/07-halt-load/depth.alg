comment Each call of `deeper` should find the stack a frame taller: two control words and one parameter;
begin
  integer last, now;
  procedure deeper(n); value n; integer n;
  begin
    now := stackwords;
    if n < 3 then outinteger(1, now - last);
    last := now;
    if n > 1 then deeper(n - 1)
  end;
  deeper(3)
end
