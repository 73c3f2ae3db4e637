begin
  task child; integer seconds;

  procedure machine;
    encapsulate(40000, "", "");

  process machine [child];
  while alive(child) and seconds < 5 do
  begin
    delay(1);
    seconds := seconds + 1
  end;
  if alive(child) then
  begin
    terminate(child);
    outstring(1, "stopped\n")
  end
  else outstring(1, "shut down\n");
  join(child)
end
