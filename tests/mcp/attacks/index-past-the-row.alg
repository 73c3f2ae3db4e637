comment expect invalid index;
begin
  array a[1:10]; a[1] := 1; a[11] := 1
end
