-- Shortest paths with a heap, a census of words, trees of objects, and a product of matrices.

local seed = 1
local function random(limit)
  seed = (seed * 1103515245 + 12345) & 0x7fffffff
  return (seed >> 8) % limit + 1
end

local Heap = {}
Heap.__index = Heap

function Heap:push(item)
  local at = #self + 1
  while at > 1 and self[at // 2].cost > item.cost do
    self[at], at = self[at // 2], at // 2
  end
  self[at] = item
end

function Heap:pop()
  local top, last, at = self[1], table.remove(self), 1
  local size = #self
  while at * 2 <= size do
    local child = at * 2
    if child < size and self[child + 1].cost < self[child].cost then child = child + 1 end
    if self[child].cost >= last.cost then break end
    self[at], at = self[child], child
  end
  if size > 0 then self[at] = last end
  return top
end

local function paths(count)
  local roads, costs, total = {}, {}, 0
  for town = 1, count do roads[town] = { random(count), random(count), random(count) } end
  local heap = setmetatable({ { town = 1, cost = 0 } }, Heap)
  while #heap > 0 do
    local item = heap:pop()
    if not costs[item.town] then
      costs[item.town], total = item.cost, total + item.cost
      for _, town in ipairs(roads[item.town]) do heap:push({ town = town, cost = item.cost + random(50) }) end
    end
  end
  return total
end

local function census(count)
  local parts, counts, words = {}, {}, {}
  for i = 1, count do parts[i] = string.char(96 + random(26), 96 + random(26)) .. random(20) end
  for word in table.concat(parts, " "):gmatch("%w+") do counts[word] = (counts[word] or 0) + 1 end
  for word in pairs(counts) do words[#words + 1] = word end
  table.sort(words, function(a, b) return counts[a] > counts[b] or counts[a] == counts[b] and a < b end)
  return table.concat(words, ",", 1, 20)
end

local function grow(depth)
  return depth == 0 and {} or { left = grow(depth - 1), right = grow(depth - 1) }
end

local function weigh(tree)
  return tree.left and 1 + weigh(tree.left) + weigh(tree.right) or 1
end

local function trace(size)
  local matrix, total = {}, 0
  for i = 1, size do
    matrix[i] = {}
    for j = 1, size do matrix[i][j] = random(100) / 8 end
  end
  for i = 1, size do
    for j = 1, size do
      local row, sum = matrix[i], 0.0
      for k = 1, size do sum = sum + row[k] * matrix[k][j] end
      total = total + math.floor(sum)
    end
  end
  return total
end

local results = { census(150000), trace(220) }
for _ = 1, 12 do results[#results + 1] = paths(5000) + weigh(grow(14)) end
return table.concat(results, " ")
