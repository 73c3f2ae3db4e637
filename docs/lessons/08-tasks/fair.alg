comment Ends only if the task that spins is pre-empted in favour of the other;
begin
  task one, other; Boolean over, begun;
  procedure spin; begin begun := true; while not over do end;
  procedure finish; begin while not begun do ; over := true end;
  process spin [one]; process finish [other];
  join(one); join(other);
  outstring(1, "fair")
end
