#!lua flags=allow-oom
-- Puts tasks on the list of those to delete. It is a script so that it works in a Redis that is full.
--
-- KEYS  1 deleted
-- ARGV  1 now   2… task ids

for index = 2, #ARGV do redis.call("ZADD", KEYS[1], "NX", ARGV[1], ARGV[index]) end
