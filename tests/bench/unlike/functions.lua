local sin, cos, sqrt, ln, exp, arctan = math.sin, math.cos, math.sqrt, math.log, math.exp, math.atan
local sum
for _ = 1, io.read("n") do
  sum = 0
  for i = 1, 1000 do
    local x = i / 100
    sum = sum + sin(x) * cos(x) + sqrt(x) + ln(x) * exp(-x) + arctan(x)
  end
end
print(string.format("%.12g", sum))
