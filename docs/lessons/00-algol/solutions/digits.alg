% Reads an integer that is not negative, and prints the sum of its digits.
begin
  integer number;

  integer procedure digitsum(n); value n; integer n;
  begin
    integer total;
    while n > 0 do
    begin
      total := total + n mod 10;
      n := n div 10
    end;
    digitsum := total
  end;

  ininteger(0, number);
  outinteger(1, digitsum(number))
end
