comment expect out of memory;
begin
  procedure more; begin array a[1:4000]; a[1] := 1; more end;
  more
end
