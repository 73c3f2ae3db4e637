begin
  procedure machine;
    encapsulate(40000, "", "");

  machine;
  outstring(1, "shut down\n")
end
