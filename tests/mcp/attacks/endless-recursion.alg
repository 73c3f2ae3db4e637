comment expect stack overflow;
begin
  procedure deeper; begin array a[1:3]; integer b, c, d, e, f, g, h; a[1] := 1; deeper end;
  deeper
end
