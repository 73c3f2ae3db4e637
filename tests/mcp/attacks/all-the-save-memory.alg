comment expect out of memory;
begin
  procedure more; begin array a[1:20000, 1:1]; a[1, 1] := 1; more end;
  more
end
