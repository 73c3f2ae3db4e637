comment expect memory protect;
begin
  array a[1:2, 1:2];
  procedure flat(b); array b; b[1] := 4"800010000000";
  procedure pass(p); procedure p; p(a);
  a[1, 1] := 1; pass(flat)
end
