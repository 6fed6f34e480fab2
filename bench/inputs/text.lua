-- Strings, patterns and number conversion: JSON written and read back, and a word count.
local scale = tonumber(arg[1])

local function encode(value)
  if type(value) == "string" then return '"' .. value:gsub('["\\]', "\\%0") .. '"' end
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  if #value > 0 then
    for i, item in ipairs(value) do parts[i] = encode(item) end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for key, item in pairs(value) do parts[#parts + 1] = encode(key) .. ":" .. encode(item) end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end

local function decode(text, at)
  local first = text:sub(at, at)
  if first == '"' then
    local stop = at + 1
    while text:byte(stop) ~= 34 do stop = stop + (text:byte(stop) == 92 and 2 or 1) end
    return (text:sub(at + 1, stop - 1):gsub("\\(.)", "%1")), stop + 1
  elseif first == "[" or first == "{" then
    local result = {}
    repeat
      local key = #result + 1
      if first == "{" then key, at = decode(text, at + 1) end
      result[key], at = decode(text, at + 1)
    until text:sub(at, at) ~= ","
    return result, at + 1
  end
  local word = text:match("^[%w.+-]+", at)
  return tonumber(word) or word == "true", at + #word
end

local words = {}
for word in ("amber birch cedar delta ember fjord grove heath inlet juniper knoll larch"):gmatch("%a+") do
  words[#words + 1] = word
end

local bytes, counts = 0, {}
for round = 1, scale do
  local records = {}
  for i = 1, 400 do
    local name = string.format('%s "%s" %05d', words[i % 12 + 1], words[i * round % 11 + 1]:upper(), i * round)
    records[i] = { id = i, name = name, price = i * round / 7, open = i % 3 == 0, tags = { words[i % 5 + 1], i % 9 } }
  end
  local text = encode(records)
  assert(encode((decode(text, 1))) == text)
  bytes = bytes + #text
  for word in text:lower():gmatch("%a+") do counts[word] = (counts[word] or 0) + 1 end
end
print("json", bytes)
for _, word in ipairs(words) do print(word, counts[word]) end
