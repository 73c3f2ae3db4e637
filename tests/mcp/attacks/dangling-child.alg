comment expect critical block exit;
begin
  procedure scribble(a); array a; while true do a[1] := a[1] + 1;
  begin array doomed[1:50]; process scribble(doomed) end;
  delay(1)
end
