#!lua flags=allow-oom
-- Moves a member of a sorted set, if it is still there. It is a script so that it works in a Redis that is full.
--
-- KEYS  1 the set
-- ARGV  1 member   2 score

redis.call("ZADD", KEYS[1], "XX", ARGV[2], ARGV[1])
