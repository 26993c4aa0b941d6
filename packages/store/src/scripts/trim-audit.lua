#!lua flags=allow-oom
-- Removes a chain's oldest batches, and records that in the chain. It works on a full Redis, which it makes room in.
--
-- KEYS  1 tail   2 batches
-- ARGV  1 the id of the last batch to remove   2 the record

if redis.call("XTRIM", KEYS[2], "MINID", ARGV[1]) + redis.call("XDEL", KEYS[2], ARGV[1]) > 0 then
  redis.call("RPUSH", KEYS[1], ARGV[2])
end
