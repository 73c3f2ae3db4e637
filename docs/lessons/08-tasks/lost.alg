begin
  integer count;
  task one, other;

  procedure add;
  begin
    integer seen;
    seen := count;
    delay(0.01);
    count := seen + 1
  end;

  process add [one];
  process add [other];
  join(one); join(other);
  outinteger(1, count)
end
