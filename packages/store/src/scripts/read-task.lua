#!lua flags=no-writes
-- Reads a task's head, together with how long its lists were at that moment.
--
-- KEYS  1 head   2 commits   3 status   4 log   5 history   6 journal
--
-- Returns {head, revision, status, events, messages, journal entries}, or nil for an unknown task.

local head = redis.call("GET", KEYS[1])
if not head then return nil end
return {
  head,
  redis.call("HGET", KEYS[2], "revision"),
  redis.call("GET", KEYS[3]),
  redis.call("LLEN", KEYS[4]),
  redis.call("LLEN", KEYS[5]),
  redis.call("LLEN", KEYS[6]),
}
