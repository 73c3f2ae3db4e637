% Reads two sums. Two tasks pay them into one account, three times each. Prints the balance.
begin
  integer balance, first, second;
  task one, other;
  event lock;

  procedure pay(sum); value sum; integer sum;
  begin
    integer i, seen;
    for i := 1 step 1 until 3 do
    begin
      seen := balance;
      delay(0.01);
      balance := seen + sum
    end
  end;

  ininteger(0, first); ininteger(0, second);
  process pay(first) [one];
  process pay(second) [other];
  join(one); join(other);
  outinteger(1, balance)
end
