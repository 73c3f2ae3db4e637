% Sums squares on the X machine, by whichever interpreter the variable x holds. Reads the number of rounds.

integer procedure squares(n); value n; integer n; on x;
begin
  integer sum;
again:
  take(n); times(n); plus(sum); put(sum);
  take(n); minus(1); put(n); ifzero(out); jump(again);
out:
  take(sum); put(squares)
end squares;

procedure measure;
begin
  integer rounds, round, result;
  ininteger(0, rounds);
  for round := 1 step 1 until rounds do result := squares(500);
  outinteger(1, result)
end measure;
