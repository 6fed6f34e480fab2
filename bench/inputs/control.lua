-- Errors and coroutines, each of which is a longjmp inside the interpreter.
local scale = tonumber(arg[1])

local function check(value)
  if value % 3 == 0 then error({ code = value % 7 }) end
  if value % 5 == 0 then return value + {} end
  return value
end

local accepted, codes, faults = 0, 0, 0
for i = 1, 15000 * scale do
  local ok, result = pcall(check, i)
  if ok then accepted = accepted + result
  elseif type(result) == "table" then codes = codes + result.code
  else faults = faults + 1 end
end
print("pcall", accepted, codes, faults)

local function numbers(limit)
  return coroutine.wrap(function() for i = 1, limit do coroutine.yield(i) end end)
end
local function keep(source, wanted)
  return coroutine.wrap(function()
    for value in source do
      if wanted(value) then coroutine.yield(value) end
    end
  end)
end

local sum = 0
for _ = 1, 10 * scale do
  local odd = keep(numbers(4000), function(value) return value % 2 == 1 end)
  for value in keep(odd, function(value) return value % 3 ~= 0 end) do sum = sum + value end
end
print("coroutines", sum)
