local function ackermann(m, n)
  if m == 0 then return n + 1 end
  if n == 0 then return ackermann(m - 1, 1) end
  return ackermann(m - 1, ackermann(m, n - 1))
end
local result
for _ = 1, io.read("n") do result = ackermann(2, 500) end
print(result)
