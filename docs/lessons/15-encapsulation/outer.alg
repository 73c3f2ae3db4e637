begin
  encapsulate(65536, "mcp", "")
end
