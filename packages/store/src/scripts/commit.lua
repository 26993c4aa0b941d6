#!lua
-- Applies one change to one task: all of it, or none.
--
-- KEYS  1 commits   2 log   3 log channel   4 due   5… whatever the plan names by index
-- ARGV  1 plan      2… events, then each command's arguments
--
-- The plan is JSON that holds only names, counts and key indexes. Payloads travel in ARGV and are never decoded here.
--   writer, number   identify this commit. A writer's numbers rise, and it has one commit in flight at a time
--   after            the number of the writer's latest commit that Redis has acknowledged, or 0
--   expected         the revision of the head that the change was decided on; "" for a new task
--   revision         the head's revision afterwards; absent if the commit only tries the gates, which is safe to repeat
--   receipt          a key that must not exist yet
--   room             {key, most} for each sorted set that must hold fewer members than that
--   events           how many of the arguments are events
--   commands         {name, key, argument count} for each plain write
--   leave, enter     {key, capacity} for each gate that the task gives up, or must pass to run, in order
--   rouses           make the next few tasks in line behind this one due, though they get no place
--   task, checkAt    the task's id, and when to check that its job exists
--
-- Returns {"applied", admitted, promoted}, {"conflict"}, {"lost"}, {"full", key} or {"repeat", receipt}.
--   admitted   1 if the task passed its gates, so that its job may be added
--   promoted   how many other tasks got a place or were roused, and are now due

local plan = cjson.decode(ARGV[1])
local commits, log, channel, due = KEYS[1], KEYS[2], KEYS[3], KEYS[4]

local stored = redis.call("HMGET", commits, "revision", plan.writer)
-- Sent again after a lost reply. Whether the task was admitted is no longer known, so the reconciler adds its job.
if stored[2] and tonumber(stored[2]) >= plan.number then return { "applied", 0, 0 } end
-- A failover has undone commits that this one builds on. Those that only add events leave the revision as it was.
if stored[1] and tonumber(stored[2] or 0) < plan.after then return { "lost" } end
if plan.receipt then
  local receipt = redis.call("GET", KEYS[plan.receipt])
  if receipt then return { "repeat", receipt } end
end
if (stored[1] or "") ~= plan.expected then return { "conflict" } end
for _, set in ipairs(plan.room) do
  if redis.call("ZCARD", KEYS[set[1]]) >= set[2] then return { "full", KEYS[set[1]] } end
end

if plan.revision then redis.call("HSET", commits, plan.writer, plan.number, "revision", plan.revision) end

-- Lua's stack holds about 8,000 values.
local BATCH = 1000
-- Readers get small batches with the notification, which saves them a read.
local INLINE_BYTES = 65536

local argument = 2 + plan.events
if plan.events > 0 then
  local last, bytes = 0, 0
  for from = 2, argument - 1, BATCH do
    last = redis.call("RPUSH", log, unpack(ARGV, from, math.min(from + BATCH, argument) - 1))
  end
  for index = 2, argument - 1 do bytes = bytes + #ARGV[index] end
  local inline = bytes <= INLINE_BYTES and "\n" .. table.concat(ARGV, "\n", 2, argument - 1) or ""
  redis.call("SPUBLISH", channel, last .. inline)
end

for _, command in ipairs(plan.commands) do
  redis.call(command[1], KEYS[command[2]], unpack(ARGV, argument, argument + command[3] - 1))
  argument = argument + command[3]
end

-- A gate is a sorted set. Tasks with a place have the score INSIDE; the rest stand in line, by order of arrival.
local INSIDE = -1
local promoted = 0

local function promote(gate, capacity)
  local room = capacity - redis.call("ZCOUNT", gate, INSIDE, INSIDE)
  if room <= 0 then return end
  for _, task in ipairs(redis.call("ZRANGE", gate, 0, "+inf", "BYSCORE", "LIMIT", 0, room)) do
    redis.call("ZADD", gate, INSIDE, task)
    if task ~= plan.task then
      redis.call("ZADD", due, 0, "run:" .. task)
      promoted = promoted + 1
    end
  end
end

-- More than one, so that a task which is canceled just then does not break the chain.
local ROUSED = 8

local function rouse(gate, behind)
  for _, task in ipairs(redis.call("ZRANGE", gate, "(" .. behind, "+inf", "BYSCORE", "LIMIT", 0, ROUSED)) do
    redis.call("ZADD", due, 0, "run:" .. task)
    promoted = promoted + 1
  end
end

local function enter(gate, capacity)
  -- With fewer members than places, and none of them in line, there is nobody to stand behind.
  local last = redis.call("ZRANGE", gate, -1, -1, "WITHSCORES")[2]
  if (tonumber(last) or INSIDE) == INSIDE and redis.call("ZCARD", gate) < capacity then
    redis.call("ZADD", gate, INSIDE, plan.task)
    return true
  end
  redis.call("ZADD", gate, "NX", (tonumber(last) or INSIDE) + 1, plan.task)
  promote(gate, capacity)
  local place = redis.call("ZSCORE", gate, plan.task)
  if plan.rouses then rouse(gate, place) end
  return tonumber(place) == INSIDE
end

for _, gate in ipairs(plan.leave) do
  redis.call("ZREM", KEYS[gate[1]], plan.task)
  promote(KEYS[gate[1]], gate[2])
end

if #plan.enter == 0 then return { "applied", 0, promoted } end
for _, gate in ipairs(plan.enter) do
  if not enter(KEYS[gate[1]], gate[2]) then
    -- Parked. The commit that frees a place makes it due again.
    redis.call("ZREM", due, "run:" .. plan.task)
    return { "applied", 0, promoted }
  end
end
redis.call("ZADD", due, plan.checkAt, "run:" .. plan.task)
return { "applied", 1, promoted }
