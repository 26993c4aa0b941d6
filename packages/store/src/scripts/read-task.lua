#!lua flags=no-writes
-- Reads a task's head, together with how long its lists were at that moment, and their first entries if asked.
--
-- KEYS  1 head   2 commits   3 status   4 log   5 history   6 journal
-- ARGV  1–3 the most entries to give of the log, the history and the journal   4 bytes after which to give no more
--
-- Returns {head, revision, status, log, history, journal}, or nil for an unknown task. Each list is {length, entry…}.

local head, status = unpack(redis.call("MGET", KEYS[1], KEYS[3]))
if not head then return nil end
local room = tonumber(ARGV[4])

local function start(list, most)
  local entries = (most > 0 and room > 0) and redis.call("LRANGE", list, 0, most - 1) or {}
  local page = { (#entries < most and room > 0) and #entries or redis.call("LLEN", list) }
  for _, entry in ipairs(entries) do
    room = room - #entry
    if room <= 0 then break end
    page[#page + 1] = entry
  end
  return page
end

local reply = { head, redis.call("HGET", KEYS[2], "revision"), status }
for index = 1, 3 do reply[3 + index] = start(KEYS[3 + index], tonumber(ARGV[index])) end
return reply
