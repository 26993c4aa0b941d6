#!lua
-- Applies changes to tasks of one partition, in order. Of each change it applies all or none.
--
-- KEYS  each change's keys in turn, starting with its task's commits
-- ARGV  1 the plans   2… each change's arguments in turn: its events, then those of each command
--
-- The plans are JSON that holds only names, counts and key indexes. Payloads travel in ARGV and are never decoded here.
--   keys, arguments  how many of each belong to this change. Its key indexes count from its own first key
--   writer, number   identify this commit. A writer's numbers rise, and it has one commit in flight at a time
--   after            the number of the writer's latest commit that Redis has acknowledged, or 0
--   expected         the revision of the head that the change was decided on; "" for a new task
--   revision         the head's revision afterwards; absent if the commit only tries the gates, which is safe to repeat
--   receipt          a key that must not exist yet
--   room             {key, most, from, to} for each sorted set that must hold fewer members than that with such scores
--   events           {log, channel, how many of the arguments are events}
--   commands         {name, key, argument count} for each plain write
--   gates            absent if the change has to do with none
--     leave, enter   {key, capacity} for each gate that the task gives up, or must pass to run, in order
--     rouses         make the next few tasks in line behind this one due, though they get no place
--     due            the key of what is due
--     task, checkAt  the task's id, and when to check that its job exists
--
-- Returns, for each: {"applied", admitted, promoted}, {"conflict"}, {"lost"}, {"full", key}, {"repeat", receipt} or
-- {"error", message}.
--   admitted   1 if the task passed its gates, so that its job may be added
--   promoted   how many other tasks got a place or were roused, and are now due

local call = redis.call
local NONE = {}
-- Lua's stack holds about 8,000 values.
local BATCH = 1000
-- Readers get small batches with the notification, which saves them a read.
local INLINE_BYTES = 65536
-- A gate is a sorted set. Tasks with a place have the score INSIDE; the rest stand in line, by order of arrival.
local INSIDE = "-1"
-- More than one, so that a task which is canceled just then does not break the chain.
local ROUSED = 8

local function append(log, channel, first, last)
  local length, bytes = 0, 0
  for from = first, last, BATCH do length = call("RPUSH", log, unpack(ARGV, from, math.min(from + BATCH - 1, last))) end
  for index = first, last do bytes = bytes + #ARGV[index] end
  local inline = bytes <= INLINE_BYTES and "\n" .. table.concat(ARGV, "\n", first, last) or ""
  call("SPUBLISH", channel, length .. inline)
end

local function passGates(gates, base)
  local due, own, promoted = KEYS[base + gates.due], gates.task, 0

  local function makeDue(task)
    call("ZADD", due, "0", "run:" .. task)
    promoted = promoted + 1
  end

  local function promote(gate, capacity)
    local room = capacity - call("ZCOUNT", gate, INSIDE, INSIDE)
    if room <= 0 then return end
    for _, task in ipairs(call("ZRANGE", gate, "0", "+inf", "BYSCORE", "LIMIT", "0", room)) do
      call("ZADD", gate, INSIDE, task)
      if task ~= own then makeDue(task) end
    end
  end

  local function enter(gate, capacity)
    local last = call("ZRANGE", gate, "-1", "-1", "WITHSCORES")[2] or INSIDE
    -- With nobody in line and a place free, it goes straight in.
    if last == INSIDE and call("ZCARD", gate) < capacity then
      call("ZADD", gate, INSIDE, own)
      return true
    end
    call("ZADD", gate, "NX", last + 1, own)
    promote(gate, capacity)
    local place = call("ZSCORE", gate, own)
    if gates.rouses then
      for _, task in ipairs(call("ZRANGE", gate, "(" .. place, "+inf", "BYSCORE", "LIMIT", "0", ROUSED)) do makeDue(task) end
    end
    return place == INSIDE
  end

  for _, gate in ipairs(gates.leave) do
    call("ZREM", KEYS[base + gate[1]], own)
    promote(KEYS[base + gate[1]], gate[2])
  end

  if #gates.enter == 0 then return 0, promoted end
  for _, gate in ipairs(gates.enter) do
    if not enter(KEYS[base + gate[1]], gate[2]) then
      -- Parked. The commit that frees a place makes it due again.
      call("ZREM", due, "run:" .. own)
      return 0, promoted
    end
  end
  call("ZADD", due, gates.checkAt, "run:" .. own)
  return 1, promoted
end

-- `base` is the number of keys before the change's own, and `argument` the index of its first argument.
local function commit(plan, base, argument)
  local commits = KEYS[base + 1]
  local stored = call("HMGET", commits, "revision", plan.writer)
  -- Sent again after a lost reply. Whether the task was admitted is no longer known, so the reconciler adds its job.
  if stored[2] and tonumber(stored[2]) >= plan.number then return { "applied", 0, 0 } end
  -- A failover has undone commits that this one builds on. Those that only add events leave the revision as it was.
  if stored[1] and tonumber(stored[2] or 0) < plan.after then return { "lost" } end
  if plan.receipt then
    local receipt = call("GET", KEYS[base + plan.receipt])
    if receipt then return { "repeat", receipt } end
  end
  if (stored[1] or "") ~= plan.expected then return { "conflict" } end
  for _, set in ipairs(plan.room or NONE) do
    if call("ZCOUNT", KEYS[base + set[1]], set[3], set[4]) >= set[2] then return { "full", KEYS[base + set[1]] } end
  end

  if plan.revision then call("HSET", commits, plan.writer, plan.number, "revision", plan.revision) end
  if plan.events then
    append(KEYS[base + plan.events[1]], KEYS[base + plan.events[2]], argument, argument + plan.events[3] - 1)
    argument = argument + plan.events[3]
  end
  for _, command in ipairs(plan.commands or NONE) do
    call(command[1], KEYS[base + command[2]], unpack(ARGV, argument, argument + command[3] - 1))
    argument = argument + command[3]
  end
  if not plan.gates then return { "applied", 0, 0 } end
  return { "applied", passGates(plan.gates, base) }
end

local replies, base, argument = {}, 0, 2
for index, plan in ipairs(cjson.decode(ARGV[1])) do
  -- One task's damaged key must not fail the commits of others.
  local ok, reply = pcall(commit, plan, base, argument)
  replies[index] = ok and reply or { "error", type(reply) == "table" and reply.err or tostring(reply) }
  base, argument = base + plan.keys, argument + plan.arguments
end
return replies
