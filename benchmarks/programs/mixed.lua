-- Typical work for an interpreter: calls, tables, strings, sorting, objects, coroutines and garbage.
-- The argument is the number of rounds.

local function fibonacci(n)
  if n < 2 then return n end
  return fibonacci(n - 1) + fibonacci(n - 2)
end

local function count_primes(limit)
  local composite, count = {}, 0
  for n = 2, limit do
    if not composite[n] then
      count = count + 1
      for multiple = n * n, limit, n do composite[multiple] = true end
    end
  end
  return count
end

local function commonest_word(words)
  local parts, seed = {}, 1
  for i = 1, words do
    seed = (seed * 1103515245 + 12345) % 2147483648
    parts[i] = string.format("w%x", seed // 65536 % 2000)
  end
  local counts, distinct = {}, {}
  for word in table.concat(parts, " "):upper():gmatch("%w+") do
    if not counts[word] then distinct[#distinct + 1] = word end
    counts[word] = (counts[word] or 0) + 1
  end
  table.sort(distinct, function(a, b)
    if counts[a] ~= counts[b] then return counts[a] > counts[b] end
    return a < b
  end)
  return counts[distinct[1]]
end

local Vector = {}
Vector.__index = Vector
local function vector(x, y) return setmetatable({ x = x, y = y }, Vector) end
function Vector.__add(a, b) return vector(a.x + b.x, a.y + b.y) end
function Vector:scaled(factor) return vector(self.x * factor, self.y * factor) end
function Vector:length() return math.sqrt(self.x * self.x + self.y * self.y) end

local function orbit(steps)
  local position, velocity = vector(1, 0), vector(0, 1)
  for _ = 1, steps do
    velocity = velocity + position:scaled(-0.001 / position:length() ^ 3)
    position = position + velocity:scaled(0.001)
  end
  return math.floor(1000 * position:length())
end

local function grow(depth)
  return depth > 0 and { left = grow(depth - 1), right = grow(depth - 1) } or {}
end

local function walk(tree)
  if not tree.left then return coroutine.yield(1) end
  walk(tree.left)
  walk(tree.right)
end

local function count_leaves(depth)
  local count = 0
  for leaf in coroutine.wrap(function() walk(grow(depth)) end) do count = count + leaf end
  return count
end

local sum = 0
for _ = 1, tonumber(arg[1] or 1) do
  sum = sum + fibonacci(25) + count_primes(100000) + commonest_word(15000) + orbit(8000)
    + count_leaves(13)
end
print(sum)
