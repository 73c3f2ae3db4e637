comment call and continue;
begin
  include "check.inc";
  task a, b;
  procedure first;
  begin note(1); continue; note(4); continue(b); note(6) end;
  procedure second;
  begin note(2); continue; note(5); continue; unreachable end;
  call first [a]; call second [b];
  note(3); continue(a);
  noted(123456);
  holds(alive(b) and not alive(a));
  terminate(b);
  passed
end
