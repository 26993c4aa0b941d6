#!lua flags=allow-oom
-- Records that the calling worker is alive, and finds the workers whose connections have closed.
--
-- KEYS  1 workers   2 listening   3 gone   4 what each worker's channel starts with
-- ARGV  1 the caller's id   2 how many others to probe   3 how many milliseconds a channel may have no subscriber
--
-- Each worker subscribes to a channel of its own, and SPUBLISH counts subscribers. `listening` has the workers that have
-- subscribed, with the run id of the server on which they did, and since when they have been missed. A restart or a
-- failover changes that id, so the subscriptions that it ends count against nobody. A worker that is not listed, such as
-- one of the first release, is left to its lease.
--
-- Returns the ids of the workers that are gone, for as long as they are registered.

local workers, listening, gone = KEYS[1], KEYS[2], KEYS[3]
local own, probes, graceMs = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])

local info = redis.pcall("INFO", "server")
local server = type(info) == "string" and string.match(info, "run_id:(%w+)") or "unknown"
local time = redis.call("TIME")
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local function hears(id)
  return redis.call("SPUBLISH", KEYS[4] .. id, "") > 0
end

local function isRegistered(id)
  return redis.call("HEXISTS", workers, id) == 1
end

-- Nothing is written while nothing changes, so an idle installation causes no fsync here.
if not (isRegistered(own) and hears(own)) then
  redis.call("HDEL", listening, own)
elseif redis.call("HGET", listening, own) ~= server then
  redis.call("HSET", listening, own, server)
end
redis.call("SREM", gone, own)

local sample = redis.call("HRANDFIELD", listening, probes, "WITHVALUES")
for index = 1, #sample, 2 do
  local id = sample[index]
  local heardOn, missedAt = string.match(sample[index + 1], "^(%w+) ?(%d*)$")
  if heardOn ~= server or not isRegistered(id) then
    redis.call("HDEL", listening, id)
  elseif id == own or hears(id) then
    if missedAt ~= "" then redis.call("HSET", listening, id, server) end
  elseif missedAt == "" then
    redis.call("HSET", listening, id, string.format("%s %d", server, now))
  elseif now - missedAt >= graceMs then
    redis.call("HDEL", listening, id)
    redis.call("SADD", gone, id)
  end
end

local ids = {}
for _, id in ipairs(redis.call("SMEMBERS", gone)) do
  if isRegistered(id) then table.insert(ids, id) else redis.call("SREM", gone, id) end
end
return ids
