#!lua flags=allow-oom
-- Moves or removes a taken entry, unless a commit has set it anew in the meantime.
--
-- KEYS  1 due
-- ARGV  1 entry   2 the end of the lease under which it was taken   3 when it is next due; "" for never

if tonumber(redis.call("ZSCORE", KEYS[1], ARGV[1])) ~= tonumber(ARGV[2]) then return end
if ARGV[3] == "" then
  redis.call("ZREM", KEYS[1], ARGV[1])
else
  redis.call("ZADD", KEYS[1], ARGV[3], ARGV[1])
end
