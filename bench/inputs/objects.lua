-- Calls, tables, closures and garbage: an event simulation over a binary heap, and trees that die young.
local scale = tonumber(arg[1])

local Heap = {}
Heap.__index = Heap

function Heap.new(before) return setmetatable({ size = 0, before = before }, Heap) end

function Heap:push(item)
  local slot = self.size + 1
  self.size = slot
  while slot > 1 and self.before(item, self[slot // 2]) do
    self[slot] = self[slot // 2]
    slot = slot // 2
  end
  self[slot] = item
end

function Heap:pop()
  local first, item, size = self[1], self[self.size], self.size - 1
  self[self.size] = nil
  self.size = size
  local slot = 1
  while slot * 2 <= size do
    local child = slot * 2
    if child < size and self.before(self[child + 1], self[child]) then child = child + 1 end
    if not self.before(self[child], item) then break end
    self[slot] = self[child]
    slot = child
  end
  if size > 0 then self[slot] = item end
  return first
end

local seed = 42
local function random(limit)
  seed = (seed * 1103515245 + 12345) & 0x7fffffff
  return (seed >> 8) % limit + 1
end

local events, served = Heap.new(function(a, b) return a.time < b.time end), {}
local function schedule(time, desk)
  events:push({ time = time, act = function() served[desk] = (served[desk] or 0) + 1 end })
end
for desk = 1, 2000 do schedule(random(1000), desk % 50) end
local clock = 0
for _ = 1, 3000 * scale do
  local event = events:pop()
  clock = event.time
  event.act()
  schedule(clock + random(1000), random(50))
end
print("simulation", clock, served[1], served[49])

local function grow(depth)
  if depth == 0 then return {} end
  return { grow(depth - 1), grow(depth - 1) }
end
local function count(tree) return tree[1] and 1 + count(tree[1]) + count(tree[2]) or 1 end
local nodes = 0
for _ = 1, 4 * scale do nodes = nodes + count(grow(11)) end
print("trees", nodes)

local keys = {}
for i = 1, 2000 * scale do keys[i] = random(1 << 20) end
table.sort(keys, function(a, b) return a > b end)
print("sort", keys[1], keys[#keys // 2], keys[#keys])
