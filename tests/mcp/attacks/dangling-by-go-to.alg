comment expect critical block exit;
begin
  procedure scribble(n); integer n; while true do n := -1;
  begin integer doomed; process scribble(doomed); go to out end;
  out: delay(1)
end
