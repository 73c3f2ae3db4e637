comment expect invalid index;
begin
  array a[1:100000]; a[1] := 1; a[-3] := 1
end
