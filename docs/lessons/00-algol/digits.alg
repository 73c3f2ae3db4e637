% Reads an integer that is not negative, and prints the sum of its digits.
begin
  integer number;

  integer procedure digitsum(n); value n; integer n;
  begin
    % Replace the next line.
    digitsum := 0
  end;

  ininteger(0, number);
  outinteger(1, digitsum(number))
end
