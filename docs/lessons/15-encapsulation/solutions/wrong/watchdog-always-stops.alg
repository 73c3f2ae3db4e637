begin
  task child;
  procedure machine;
    encapsulate(40000, "", "");
  process machine [child];
  delay(5);
  terminate(child); join(child);
  outstring(1, "stopped\n")
end
