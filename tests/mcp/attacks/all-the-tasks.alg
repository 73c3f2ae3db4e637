comment expect too many tasks;
begin
  procedure linger; delay(100);
  while true do process linger
end
