comment stop ends the whole program, from any of its tasks;
begin
  include "check.inc";
  task t;
  procedure child; begin array a[1:10]; a[1] := 1; passed; stop; unreachable end;
  process child [t]; join(t);
  unreachable
end
