#!lua flags=allow-oom
-- Takes what has come due, and hides it from other workers for a while. If its taker dies, it comes due again.
--
-- KEYS  1 due
-- ARGV  1 milliseconds to add to Redis's clock   2 lease in milliseconds   3 most entries to take
--
-- Returns {now, entry, entry, …}.

local time = redis.call("TIME")
local now = time[1] * 1000 + math.floor(time[2] / 1000) + ARGV[1]
local taken = redis.call("ZRANGE", KEYS[1], "-inf", now, "BYSCORE", "LIMIT", 0, ARGV[3])
for _, entry in ipairs(taken) do redis.call("ZADD", KEYS[1], now + ARGV[2], entry) end
table.insert(taken, 1, now)
return taken
