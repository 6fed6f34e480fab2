-- Arithmetic in the interpreter's loop: matrices, a fractal, a sieve and recursion.
local scale = tonumber(arg[1])

local function matrix(size, cell)
  local rows = {}
  for i = 1, size do
    rows[i] = {}
    for j = 1, size do rows[i][j] = cell(i, j) end
  end
  return rows
end

local size, trace = 70, 0
local left = matrix(size, function(i, j) return math.sin(i + 2 * j) end)
local right = matrix(size, function(i, j) return 1 / math.sqrt(i + j) end)
for round = 1, scale do
  local product = matrix(size, function(i, j)
    local sum, row = 0, left[i]
    for k = 1, size do sum = sum + row[k] * right[k][j] end
    return sum
  end)
  trace = trace + product[round % size + 1][round % size + 1]
end
print(string.format("matrix %.9f", trace))

local inside, rows = 0, 4 * scale
for row = 1, rows do
  for column = 1, 800 do
    local cx, cy, x, y, steps = column / 320 - 2, 2 * row / rows - 1, 0.0, 0.0, 0
    while steps < 100 and x * x + y * y < 4 do x, y, steps = x * x - y * y + cx, 2 * x * y + cy, steps + 1 end
    if steps == 100 then inside = inside + 1 end
  end
end
print("fractal", inside)

local primes = 0
for _ = 1, scale do
  local composite = {}
  for i = 1, 50000 do composite[i] = false end
  for i = 2, 50000 do
    if not composite[i] then
      primes = primes + 1
      for multiple = i * i, 50000, i do composite[multiple] = true end
    end
  end
end
print("primes", primes)

local function fibonacci(n) return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2) end
local total = 0
for _ = 1, scale do total = total + fibonacci(23) end
print("recursion", total)
