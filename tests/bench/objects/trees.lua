local function tree(depth)
  if depth == 0 then return { left = false, right = false } end
  return { left = tree(depth - 1), right = tree(depth - 1) }
end

local function size(t)
  if not t.left then return 1 end
  return 1 + size(t.left) + size(t.right)
end

local n, sum = io.read("n"), 0
local lasting = tree(12)
for _ = 1, n do sum = sum + size(tree(10)) end
print(sum + size(lasting))
