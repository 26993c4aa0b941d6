#!lua flags=allow-oom
-- Removes a finished task atomically, if its head is still the one that the keys were worked out from. Every later
-- commit for it then meets a conflict. UNLINK frees a large key in the background.
--
-- KEYS  1 commits   2 the context's turns   3 the context's values   4 log channel
--       5… the keys to remove, starting with the head, then the sorted sets to take a member from
-- ARGV  1 task id   2 revision   3 milliseconds for which a marker keeps the task from being restored; 0 for no marker
--       4 1 if the archive has no other task of the context   5… the member for each of those sets
--
-- Returns 1, or 0 if the task has changed.

if redis.call("EXISTS", KEYS[5]) == 1 and redis.call("HGET", KEYS[1], "revision") ~= ARGV[2] then return 0 end

local lastOwn = #KEYS - (#ARGV - 4)
redis.call("UNLINK", unpack(KEYS, 5, lastOwn))
for index = 5, #ARGV do redis.call("ZREM", KEYS[lastOwn + index - 4], ARGV[index]) end
if ARGV[3] ~= "0" then
  redis.call("HSET", KEYS[1], "revision", "erased:")
  redis.call("PEXPIRE", KEYS[1], ARGV[3])
end

redis.call("LREM", KEYS[2], 1, ARGV[1])
if ARGV[4] == "1" and redis.call("EXISTS", KEYS[2]) == 0 then redis.call("UNLINK", KEYS[3]) end
redis.call("SPUBLISH", KEYS[4], "removed")
return 1
