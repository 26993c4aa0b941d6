#!lua
-- Applies changes to tasks of one partition, in order. Of each change it applies all or none.
--
-- KEYS  each change's keys in turn, starting with its task's commits
-- ARGV  1 the plans   2… each change's arguments in turn: its events, those of each command, and its job's
--
-- The plans are JSON that holds only names, counts and key indexes. Payloads travel in ARGV and are never decoded here.
--   keys, arguments  how many of each belong to this change. Its key indexes count from its own first key
--   writer, number   identify this commit. A writer's numbers rise, and it has one commit in flight at a time
--   kind             "run" or "update". The task remembers its latest writers of each kind
--   after            the number of the writer's latest commit that Redis has acknowledged, or 0
--   expected         the revision of the head that the change was decided on; "" for a new task
--   revision         the head's revision afterwards; absent if the commit only tries the semaphores again
--   before           if given, the time on Redis's clock from which the change counts as a conflict
--   receipt          {key, field of the commits, fingerprint to store there}. Neither may exist yet
--   fresh            the keys that are unlikely to exist, so that one command can check them all
--   room             {key, most, from, to} for each sorted set that must hold fewer members than that with such scores
--   events           {log, channel, how many of the arguments are events}
--   commands         {name, key, argument count} for each plain write
--   semaphores       absent if the change has to do with none
--     leave, enter   {key, capacity} for each semaphore that the task releases, or must acquire to run, in order
--     wakesWaiters   make the next few tasks that are blocked behind this one due for a check. They stay blocked
--     due            the key of what is due
--     task, checkAt  the task's id, and when to check that its job exists
--   job              {its key, the queue's list, the queue's marker, argument count}: added if the task holds its semaphores
--                    and the job does not exist. Its arguments are its id, then its fields and values
--
-- A run's chunks and its steps' results are most of all commits, and have a short plan: {keys, arguments, writer, number,
-- after, expected}. It adds its arguments to the list at its second key, and announces them if it has a channel as its third.
--
-- Returns, for each: promoted if it is applied, or {"conflict"}, {"lost"}, {"full", key}, {"repeat", receipt},
-- {"old-repeat", fingerprint} if only the task remembers the request, or {"error", message}.
--   promoted   how many other tasks got a place or were woken, and are now due
--[[may-run.lua]]
--[[gather.lua]]

local NONE = {}
-- Lua's stack holds about 8,000 values.
local BATCH = 1000
-- Readers get small batches with the notification, which saves them a read.
local INLINE_BYTES = 65536
-- A semaphore is a sorted set. Tasks that hold it have the score INSIDE. The others are its line, scored by order of arrival.
local INSIDE = "-1"
-- More than one, so that a task which is canceled just then does not break the chain.
local WAITERS_WOKEN = 8
-- A commit that is sent again is recognised until this many later writers of its kind have written to the task.
local REMEMBERED_WRITERS = 32

-- The type that each command needs its key to have, if the key exists. The others work on any.
local TYPES = {
  RPUSH = "list", LPUSH = "list", LTRIM = "list", LSET = "list", RENAME = "list",
  HSET = "hash", HSETNX = "hash", HDEL = "hash", HINCRBY = "hash",
  ZADD = "zset", ZREM = "zset",
}
local WRITER_COMMANDS = { "HSET", "HGET", "HDEL" }
local JOB_COMMANDS = { "HSET", "LPUSH", "ZADD" }
local SEMAPHORE_COMMANDS = { "ZADD", "ZREM", "ZRANGE", "ZCOUNT", "ZCARD", "ZSCORE" }
-- What has passed its check, so that a batch pays once for what its changes share.
local permitted, typed, expiring = {}, {}, {}
-- For each semaphore that is known to have nobody in line, the most members that it can have.
local withoutLine = {}
-- For each range of a sorted set that has been counted: the count, less how many changes had been applied by then.
local counted, applied = {}, 0

local function checkPermission(command, key)
  -- Redis has checked the permissions for keys before it started the script, but not those for channels.
  local subject = command == "SPUBLISH" and key or command
  if permitted[subject] then return end
  if not mayRun(command, key) then error("The Redis user may not run " .. command .. " on " .. key, 0) end
  permitted[subject] = true
end

-- `absent` has the keys that are known not to exist.
local function checkCommand(command, key, absent)
  if not permitted[command] then checkPermission(command, key) end
  local wanted = TYPES[command]
  if not wanted or typed[key] == wanted then return end
  local found = absent[key] and "none" or call("TYPE", key).ok
  if found ~= wanted and (found ~= "none" or command == "RENAME") then
    error("WRONGTYPE The key " .. key .. " has the type " .. found .. ", and not " .. wanted, 0)
  end
  typed[key] = wanted
end

local function absentKeys(fresh, base)
  local keys, absent = {}, {}
  for index, key in ipairs(fresh) do
    keys[index] = KEYS[base + key]
    absent[keys[index]] = true
  end
  -- No gathered write can be missed here, since its key is typed already.
  return redis.call("EXISTS", unpack(keys)) == 0 and absent or NONE
end

-- Redis undoes nothing when a script fails, so this raises the error of any command before the first write.
local function checkWrites(plan, base)
  local absent = plan.fresh and absentKeys(plan.fresh, base) or NONE
  for _, command in ipairs(WRITER_COMMANDS) do checkPermission(command, KEYS[base + 1]) end
  if plan.events then
    checkCommand("RPUSH", KEYS[base + plan.events[1]], absent)
    checkPermission("SPUBLISH", KEYS[base + plan.events[2]])
  end
  for _, command in ipairs(plan.commands or NONE) do checkCommand(command[1], KEYS[base + command[2]], absent) end
  for index, command in ipairs(plan.job and JOB_COMMANDS or NONE) do checkCommand(command, KEYS[base + plan.job[index]], absent) end
  local semaphores = plan.semaphores
  if not semaphores then return end
  for _, command in ipairs(SEMAPHORE_COMMANDS) do checkCommand(command, KEYS[base + semaphores.due], absent) end
  for _, semaphore in ipairs(semaphores.leave) do checkCommand("ZREM", KEYS[base + semaphore[1]], absent) end
  for _, semaphore in ipairs(semaphores.enter) do checkCommand("ZADD", KEYS[base + semaphore[1]], absent) end
end

-- Stores a new writer's first commit, and forgets the oldest writer of its kind. `count` is how many came before it.
-- Further fields and values may follow.
local function addWriter(commits, plan, count, ...)
  local slot = plan.kind .. ":" .. count % REMEMBERED_WRITERS
  local oldest = count >= REMEMBERED_WRITERS and call("HGET", commits, slot)
  if oldest then call("HDEL", commits, oldest) end
  call("HSET", commits, plan.writer, plan.number, "revision", plan.revision, slot, plan.writer, plan.kind, count + 1, ...)
end

-- `moved` is how many of a log's events have left its list.
local function append(list, moved, channel, first, last)
  local length, bytes = 0, 0
  for from = first, last, BATCH do length = call("RPUSH", list, unpack(ARGV, from, math.min(from + BATCH - 1, last))) end
  if not channel then return end
  for index = first, last do bytes = bytes + #ARGV[index] end
  local inline = bytes <= INLINE_BYTES and "\n" .. table.concat(ARGV, "\n", first, last) or ""
  call("SPUBLISH", channel, moved + length .. inline)
end

local function write(command, key, first, count)
  withoutLine[key] = nil
  if command == "ZREM" and count == 1 or command == "ZADD" and count == 2 then
    gather(command, key, unpack(ARGV, first, first + count - 1))
  elseif command == "PEXPIRE" and ARGV[first + 1] == "NX" then
    if not expiring[key] then call(command, key, ARGV[first], "NX") end
    expiring[key] = true
  else
    call(command, key, unpack(ARGV, first, first + count - 1))
  end
end

-- Stores a job as BullMQ's own script would, less the entries in its stream of events, which nothing reads.
local function addJob(job, base, first)
  if call("HSET", KEYS[base + job[1]], unpack(ARGV, first + 1, first + job[4] - 1)) == 0 then return end
  gather("LPUSH", KEYS[base + job[2]], ARGV[first])
  gather("ZADD", KEYS[base + job[3]], "0", "0")
end

-- Gives whether the task holds its semaphores, and how many other tasks are now due.
local function updateSemaphores(semaphores, base)
  local due, own, promoted = KEYS[base + semaphores.due], semaphores.task, 0

  local function makeDue(task)
    call("ZADD", due, "0", "run:" .. task)
    promoted = promoted + 1
  end

  local function promote(semaphore, capacity)
    if withoutLine[semaphore] then return end
    if not call("ZRANGE", semaphore, "0", "+inf", "BYSCORE", "LIMIT", "0", "1")[1] then
      withoutLine[semaphore] = math.huge
      return
    end
    local room = capacity - call("ZCOUNT", semaphore, INSIDE, INSIDE)
    if room <= 0 then return end
    for _, task in ipairs(call("ZRANGE", semaphore, "0", "+inf", "BYSCORE", "LIMIT", "0", room)) do
      call("ZADD", semaphore, INSIDE, task)
      if task ~= own then makeDue(task) end
    end
  end

  local function enter(semaphore, capacity)
    local last, members = INSIDE, withoutLine[semaphore] or math.huge
    if members >= capacity then
      last = call("ZRANGE", semaphore, "-1", "-1", "WITHSCORES")[2] or INSIDE
      if last == INSIDE then members = call("ZCARD", semaphore) end
    end
    -- With nobody in line and a place free, it goes straight in.
    if members < capacity then
      gather("ZADD", semaphore, INSIDE, own)
      withoutLine[semaphore] = members + 1
      return true
    end
    withoutLine[semaphore] = nil
    call("ZADD", semaphore, "NX", last + 1, own)
    promote(semaphore, capacity)
    local place = call("ZSCORE", semaphore, own)
    if semaphores.wakesWaiters then
      for _, task in ipairs(call("ZRANGE", semaphore, "(" .. place, "+inf", "BYSCORE", "LIMIT", "0", WAITERS_WOKEN)) do makeDue(task) end
    end
    return place == INSIDE
  end

  for _, semaphore in ipairs(semaphores.leave) do
    gather("ZREM", KEYS[base + semaphore[1]], own)
    promote(KEYS[base + semaphore[1]], semaphore[2])
  end

  if #semaphores.enter == 0 then return false, promoted end
  for _, semaphore in ipairs(semaphores.enter) do
    if not enter(KEYS[base + semaphore[1]], semaphore[2]) then
      -- The task is blocked. The commit that frees a place makes it due again.
      call("ZREM", due, "run:" .. own)
      return false, promoted
    end
  end
  -- LT, or a task that keeps changing would put off the check for its job for ever.
  gather("ZADD LT", due, semaphores.checkAt, "run:" .. own)
  return true, promoted
end

-- A change adds at most one member to such a set, so a batch that is far from the limit counts it once.
local function isFull(key, most, from, to)
  local range = key .. from
  if counted[range] and counted[range] + applied < most then return false end
  local count = call("ZCOUNT", key, from, to)
  counted[range] = count - applied
  return count >= most
end

-- The reply to a commit that its writer's earlier ones rule out. `stored` starts with the revision and that writer's number.
local function checkWriter(stored, number, after)
  -- Sent again after a lost reply.
  if stored[2] and tonumber(stored[2]) >= number then return 0 end
  -- A failover has undone commits that this one builds on. Those that only add events leave the revision as it was.
  -- A task that has left Redis has a marker for its revision, which holds a colon, and remembers no writers.
  if stored[1] and tonumber(stored[2] or 0) < after and not stored[1]:find(":") then return { "lost" } end
end

-- `base` is the number of keys before the change's own, and `argument` the index of its first argument.
local function commit(plan, base, argument)
  local commits = KEYS[base + 1]
  local stored = call("HMGET", commits, "revision", plan.writer, plan.kind, plan.receipt and plan.receipt[2] or "", "moved")
  local reply = checkWriter(stored, plan.number, plan.after)
  if reply then return reply end
  if plan.receipt then
    local receipt = call("GET", KEYS[base + plan.receipt[1]])
    if receipt then return { "repeat", receipt } end
    if stored[4] then return { "old-repeat", stored[4] } end
  end
  if (stored[1] or "") ~= plan.expected then return { "conflict" } end
  if plan.before and redis.call("TIME")[1] * 1000 >= plan.before then return { "conflict" } end
  for _, set in ipairs(plan.room or NONE) do
    if isFull(KEYS[base + set[1]], set[2], set[3], set[4]) then return { "full", KEYS[base + set[1]] } end
  end
  checkWrites(plan, base)
  applied = applied + 1

  local receipt = plan.receipt or NONE
  if plan.revision and stored[2] then
    call("HSET", commits, plan.writer, plan.number, "revision", plan.revision, unpack(receipt, 2))
  elseif plan.revision then
    addWriter(commits, plan, tonumber(stored[3] or 0), unpack(receipt, 2))
  end
  if plan.events then
    append(KEYS[base + plan.events[1]], stored[5] or 0, KEYS[base + plan.events[2]], argument, argument + plan.events[3] - 1)
    argument = argument + plan.events[3]
  end
  for _, command in ipairs(plan.commands or NONE) do
    write(command[1], KEYS[base + command[2]], argument, command[3])
    argument = argument + command[3]
  end
  if not plan.semaphores then return 0 end
  local admitted, promoted = updateSemaphores(plan.semaphores, base)
  if admitted and plan.job then addJob(plan.job, base, argument) end
  return promoted
end

-- The same for a short plan. The list is written first, so a wrong type needs no check of its own.
local function commitAppend(plan, base, argument)
  local keys, arguments, writer, number, after, expected = unpack(plan)
  local commits, list, channel = KEYS[base + 1], KEYS[base + 2], keys == 3 and KEYS[base + 3]
  local stored = call("HMGET", commits, "revision", writer, "moved")
  local reply = checkWriter(stored, number, after)
  if reply then return reply end
  if stored[1] ~= expected then return { "conflict" } end
  checkPermission("HSET", commits)
  if channel then checkPermission("SPUBLISH", channel) end
  append(list, stored[3] or 0, channel, argument, argument + arguments - 1)
  call("HSET", commits, writer, number)
  return 0
end

local replies, base, argument = {}, 0, 2
for index, plan in ipairs(cjson.decode(ARGV[1])) do
  local reply = orMessage(plan[1] and commitAppend or commit, plan, base, argument)
  replies[index] = type(reply) == "string" and { "error", reply } or reply
  base, argument = base + (plan[1] or plan.keys), argument + (plan[2] or plan.arguments)
end
flushAll()
return replies
