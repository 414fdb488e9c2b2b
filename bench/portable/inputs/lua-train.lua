-- Bouncing particles, edit distances, a sieve, and queues of formatted records.

local Vector = {}
Vector.__index = Vector
local function vector(x, y) return setmetatable({ x = x, y = y }, Vector) end
function Vector:plus(other, scale) return vector(self.x + other.x * scale, self.y + other.y * scale) end

local function bounce(steps)
  local place, speed, height = vector(0.0, 9.0), vector(1.0, 0.0), 0.0
  for _ = 1, steps do
    speed = speed:plus(vector(0.0, -9.75), 1 / 64)
    place = place:plus(speed, 1 / 64)
    if place.y < 0 then speed.y = math.abs(speed.y) end
    height = height + place.y
  end
  return math.floor(height)
end

local function distance(a, b)
  local above = {}
  for j = 0, #b do above[j] = j end
  for i = 1, #a do
    local row = { [0] = i }
    for j = 1, #b do
      row[j] = math.min(row[j - 1] + 1, above[j] + 1, above[j - 1] + (a:byte(i) == b:byte(j) and 0 or 1))
    end
    above = row
  end
  return above[#b]
end

local function primes(limit)
  local crossed, found = {}, {}
  for n = 1, limit do crossed[n] = false end
  for n = 2, limit do
    if not crossed[n] then
      table.insert(found, n)
      for multiple = n * n, limit, n do crossed[multiple] = true end
    end
  end
  return found
end

local function records(numbers)
  local lines, groups = {}, {}
  for i, n in ipairs(numbers) do lines[i] = ("%x=%d"):format(n * 7919 % 4093, n ~ i >> 1) end
  table.sort(lines, function(a, b) return a > b end)
  for _, line in ipairs(lines) do
    local key, value = line:match("(%x+)=(%d+)")
    groups["#" .. key] = (groups["#" .. key] or 0) + tonumber(value) // 3
  end
  local total = 0
  for _, sum in pairs(groups) do total = total + sum end
  return total
end

return table.concat({ bounce(150000), distance(("kitten"):rep(100), ("sitting"):rep(90)), records(primes(300000)) }, " ")
