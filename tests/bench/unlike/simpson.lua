local function simpson(f, a, b, n)
  local h, sum = (b - a) / n, f(a) - f(b)
  for i = 1, n, 2 do sum = sum + 4 * f(a + i * h) + 2 * f(a + (i + 1) * h) end
  return sum * h / 3
end
local function witch(x) return 4 / (1 + x * x) end
local function cubic(x) return (x - 1.5) * x * x + 0.25 end
local result
for _ = 1, io.read("n") do result = simpson(witch, 0, 1, 5000) + simpson(cubic, -1, 3, 5000) end
print(string.format("%.12g", result))
