#!lua flags=no-writes
-- Reads entries of a list until a number of bytes is reached, so that no reply is huge whatever the entries' sizes.
--
-- KEYS  1 list
-- ARGV  1 index of the first entry   2 index to stop before   3 bytes after which to stop
--
-- Returns {the list's length, entry, entry, …}.

local length = redis.call("LLEN", KEYS[1])
local index, stop, room = tonumber(ARGV[1]), math.min(tonumber(ARGV[2]), length), tonumber(ARGV[3])
local page = { length }
local stride = 4

while index < stop do
  for _, entry in ipairs(redis.call("LRANGE", KEYS[1], index, math.min(index + stride, stop) - 1)) do
    page[#page + 1] = entry
    room = room - #entry
    if room <= 0 then return page end
  end
  index = index + stride
  stride = math.min(stride * 2, 128)
end
return page
