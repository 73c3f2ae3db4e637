% Reads an integer that is not negative, and prints the sum of its digits.
begin
  integer number;

  integer procedure digitsum(n); value n; integer n;
  begin
    digitsum := n mod 10 + n div 10 mod 10 + n div 100 mod 10 + n div 1000
  end;

  ininteger(0, number);
  outinteger(1, digitsum(number))
end
