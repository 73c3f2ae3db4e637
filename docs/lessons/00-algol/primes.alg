% Reads n, which is at least 2, and prints how many primes there are from 2 to n.
begin
  integer n;
  ininteger(0, n);
  % Start an inner block here, and declare an array in it.
  outinteger(1, 0)
end
