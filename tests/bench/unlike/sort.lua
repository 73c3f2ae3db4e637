local function sort(a, low, high)
  local i, j, pivot = low, high, a[(low + high) // 2]
  while i <= j do
    while a[i] < pivot do i = i + 1 end
    while a[j] > pivot do j = j - 1 end
    if i <= j then
      a[i], a[j] = a[j], a[i]
      i, j = i + 1, j - 1
    end
  end
  if low < j then sort(a, low, j) end
  if i < high then sort(a, i, high) end
end
local a, sum = {}, 0
for _ = 1, io.read("n") do
  local seed = 1
  for i = 1, 5000 do
    seed = seed * 75 % 65537
    a[i] = seed
  end
  sort(a, 1, 5000)
end
for i = 1, 5000 do sum = sum + a[i] * (i % 7) end
print(sum)
