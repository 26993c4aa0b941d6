#!lua flags=allow-oom
-- Reads tasks of one partition for the archive. The fence orders this reading among all others of a task, and since it is
-- stored with the task, only the latest reader can evict it. The task also joins the overlap, where it stays
-- until it is evicted or the database no longer lists it.
--
-- KEYS  1 overlap   2… nine for each task:
--       head, commits, status, log, history, journal, timeline, webhooks, compacted log
-- ARGV  1 the most bytes to give of each list   2… the tasks' ids
--
-- Returns, for each: {fence, stamp, head, status, commits, webhooks, then for each of the four lists its length and
-- entries}, nil if Redis does not have the task, or an error's message. The hashes are JSON. A list has all of its entries,
-- one on each line, or "" if it is long.
--[[gather.lua]]
--[[stamp.lua]]

local SHORT = 32
local time = redis.call("TIME")

local function addList(reply, list)
  local entries, room = redis.call("LRANGE", list, 0, SHORT - 1), tonumber(ARGV[1])
  for _, entry in ipairs(entries) do room = room - #entry end
  reply[#reply + 1] = #entries == SHORT and redis.call("LLEN", list) or #entries
  reply[#reply + 1] = (#entries == SHORT or room < 0) and "" or table.concat(entries, "\n")
end

local function copy(task, base)
  local head, status = unpack(redis.call("MGET", KEYS[base + 1], KEYS[base + 3]))
  if not head then return false end
  local commits, webhooks = redis.call("HGETALL", KEYS[base + 2]), redis.call("HGETALL", KEYS[base + 8])
  local fields = fieldsOf(commits)
  local fence = string.format("%.0f", math.max(time[1] * 1000000 + time[2], (fields.fence or 0) + 1))
  local reply = { fence, stampOf(commits, webhooks), head, status, cjson.encode(fields), cjson.encode(fieldsOf(webhooks)) }
  for list = 4, 7 do addList(reply, KEYS[base + list]) end
  if reply[7] == 0 then reply[7] = tonumber(redis.call("HGET", KEYS[base + 9], "length") or 0) end
  redis.call("HSET", KEYS[base + 2], "fence", fence)
  gather("ZADD", KEYS[1], "0", task)
  return reply
end

local replies = {}
for index = 1, #ARGV - 1 do replies[index] = orMessage(copy, ARGV[index + 1], index * 9 - 8) end
flushAll()
return replies
