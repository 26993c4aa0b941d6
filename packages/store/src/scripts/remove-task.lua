#!lua flags=allow-oom
-- Removes a finished task at one stroke, if its head is still the one that the keys were worked out from. Every later
-- commit for it then meets a conflict. UNLINK frees a large key in the background.
--
-- KEYS  1 commits   2 the context's turns   3 the context's state   4 log channel
--       5… the keys to remove, then the sorted sets to take a member from
-- ARGV  1 task id   2 revision   3… the member for each of those sets
--
-- Returns 1, or 0 if the task has changed.

local revision = redis.call("HGET", KEYS[1], "revision")
if not revision then return 1 end
if revision ~= ARGV[2] then return 0 end

local lastOwn = #KEYS - (#ARGV - 2)
redis.call("UNLINK", unpack(KEYS, 5, lastOwn))
for index = 3, #ARGV do redis.call("ZREM", KEYS[lastOwn + index - 2], ARGV[index]) end

redis.call("LREM", KEYS[2], 1, ARGV[1])
if redis.call("EXISTS", KEYS[2]) == 0 then redis.call("UNLINK", KEYS[3]) end
redis.call("SPUBLISH", KEYS[4], "removed")
return 1
