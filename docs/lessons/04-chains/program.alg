begin
  integer n;

  procedure show;
    outinteger(1, n);

  procedure down(n); value n; integer n;
    if n = 1 then show else down(n - 1);

  n := 100;
  down(2)
end
