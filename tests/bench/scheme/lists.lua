local function count_down(n, numbers)
  if n == 0 then return numbers end
  return count_down(n - 1, { n, numbers })
end

local function transform(f, numbers)
  if not numbers then return false end
  return { f(numbers[1]), transform(f, numbers[2]) }
end

local function sum(numbers, total)
  if not numbers then return total end
  return sum(numbers[2], total + numbers[1])
end

local function round_of(factor)
  return sum(transform(function(n) return factor * n end, count_down(1000, false)), 0)
end

local result
for _ = 1, 10 * io.read("n") do result = round_of(3) end
print(result)
