#!lua flags=no-writes
-- Reads one page of one index, newest first. Tasks with the same time come in descending order of their ids.
--
-- KEYS  1 index   2 a context's turns, if only that context is wanted
-- ARGV  1 earliest time   2 page size   3 time of the previous page's last task, or "+inf"   4 that task's id
--
-- Returns {how many match in all, {id, time, id, time, …}}. It may hold more than a page.

local index, turns = KEYS[1], KEYS[2]
local earliest, size, cursorTime, cursorId = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3]), ARGV[4]

local function isPastCursor(id, time)
  return time < cursorTime or (time == cursorTime and id < cursorId)
end

local page = {}
local function add(id, time)
  page[#page + 1] = id
  page[#page + 1] = time
end

if turns then
  -- Costs as much as the context is long, however many tasks there are. The caller sorts and cuts the page.
  local total = 0
  for _, id in ipairs(redis.call("LRANGE", turns, 0, -1)) do
    local time = tonumber(redis.call("ZSCORE", index, id))
    if time and time >= earliest then
      total = total + 1
      if isPastCursor(id, time) then add(id, time) end
    end
  end
  return { total, page }
end

local ties = redis.call("ZCOUNT", index, ARGV[3], ARGV[3])
local found = redis.call("ZRANGE", index, ARGV[3], ARGV[1], "BYSCORE", "REV", "LIMIT", 0, size + ties, "WITHSCORES")
for at = 1, #found, 2 do
  local id, time = found[at], tonumber(found[at + 1])
  if isPastCursor(id, time) then add(id, time) end
end
return { redis.call("ZCOUNT", index, ARGV[1], "+inf"), page }
