-- The shipper's queue in Redis. ARGV[1] names the operation, and each runs atomically.
--
-- A lane has a list of changes ("pushedAt body"), a hash with its state and the count of changes that have left the
-- list, and for each shelf a hash of notes by id and a sorted set of their due times.
--
-- Redis may evict any key. So the state also says how much the other keys hold, and each operation first compares
-- them: what can be rebuilt is, and what cannot is counted in the state as lost.

local operations = {}
local state, changes = KEYS[1], KEYS[2]
local shelves = {
    UNDELIVERED = {notes = KEYS[3], due = KEYS[4]},
    WATCHED = {notes = KEYS[5], due = KEYS[6]},
}

-- unpack() takes a few thousand values at most.
local CHUNK = 500
local LOSSES = {'STATE', 'QUEUED', 'UNDELIVERED', 'WATCHED'}

local function text(number)
    return string.format('%.0f', number)
end

local function gone()
    return tonumber(redis.call('HGET', state, 'gone') or 0)
end

-- A full Redis runs a script only if its first write needs no memory, and a full queue must still drain.
local function allowWrites(key)
    redis.call('HDEL', key, '')
end

local function lose(laneState, what, count)
    allowWrites(laneState)
    redis.call('HINCRBY', laneState, 'lost ' .. what, text(count))
end

-- 'last' is the number of the last change that was pushed. Those that are lost count as gone, so no number comes twice.
local function checkChanges(laneState, list)
    local seen = redis.call('HMGET', laneState, 'last', 'gone')
    local missing = (seen[1] or 0) - (seen[2] or 0) - redis.call('LLEN', list)
    if missing > 0 then
        lose(laneState, 'QUEUED', missing)
        redis.call('HINCRBY', laneState, 'gone', text(missing))
    end
end

-- A lane that has ever had a change has its list or its state.
local function checkKnownLane(laneState, list)
    if redis.call('EXISTS', laneState, list) == 0 then lose(laneState, 'STATE', 1) end
end

local function checkShelf(name, shelf)
    local notes, times = redis.call('HLEN', shelf.notes), redis.call('ZCARD', shelf.due)
    local seen = redis.call('HMGET', state, name, 'counted', 'version')
    -- An older release commits without counting.
    local counted = seen[2] == seen[3] and tonumber(seen[1]) or notes
    if notes == times and notes >= counted then return end
    allowWrites(state)
    local lost = {}
    for _, id in ipairs(redis.call('ZRANGE', shelf.due, 0, -1)) do
        if redis.call('HEXISTS', shelf.notes, id) == 0 then
            redis.call('ZREM', shelf.due, id)
            lost[#lost + 1] = id
        end
    end
    -- No note does harm by being due early.
    for _, id in ipairs(redis.call('HKEYS', shelf.notes)) do
        redis.call('ZADD', shelf.due, 'NX', 0, id)
    end
    if #lost > 0 or counted > notes then lose(state, name, math.max(#lost, counted - notes)) end
    if #lost > 0 then
        redis.call('HSET', state, 'lost ids ' .. name, table.concat(lost, ', ', 1, math.min(#lost, 10)))
    end
    redis.call('HSET', state, name, notes)
end

local function checkLane()
    if redis.call('SISMEMBER', KEYS[7], string.match(state, '^.*}:(.*):state$')) == 1 then
        checkKnownLane(state, changes)
    end
    checkChanges(state, changes)
    for name, shelf in pairs(shelves) do checkShelf(name, shelf) end
end

-- Adds texts to the result until the characters are used up; the first is always taken.
local function fill(result, count, characters, nth)
    for i = 1, count do
        local found = nth(i)
        characters = characters - #found
        if i > 1 and characters < 0 then break end
        result[#result + 1] = found
    end
    return result
end

-- KEYS: the set of lanes and their count, then each lane's state and list. ARGV: each lane's name, then the changes.
function operations.append()
    local lanes = #KEYS / 2 - 1
    for lane = 1, lanes do
        local laneState, list = KEYS[2 * lane + 1], KEYS[2 * lane + 2]
        if redis.call('SADD', KEYS[1], ARGV[lane + 1]) == 0 then
            checkKnownLane(laneState, list)
        elseif redis.call('EXISTS', KEYS[2]) == 1 then
            redis.call('INCR', KEYS[2])
        end
        checkChanges(laneState, list)
        local size
        for from = lanes + 2, #ARGV, CHUNK do
            size = redis.call('RPUSH', list, unpack(ARGV, from, math.min(from + CHUNK - 1, #ARGV)))
        end
        if size then redis.call('HSET', laneState, 'last', text((redis.call('HGET', laneState, 'gone') or 0) + size)) end
    end
    return {}
end

-- Whether the set is known to be whole, then its lanes.
function operations.lanes()
    local lanes = redis.call('SMEMBERS', KEYS[1])
    table.insert(lanes, 1, tostring(#lanes >= tonumber(redis.call('GET', KEYS[2]) or #lanes + 1)))
    return lanes
end

-- The next cursor, then some of the keys that match.
function operations.scan(cursor, pattern)
    local found = redis.call('SCAN', cursor, 'MATCH', pattern, 'COUNT', 10 * CHUNK)
    table.insert(found[2], 1, found[1])
    return found[2]
end

-- Adds lanes to the set, which is then whole.
function operations.register()
    -- Removed first for a full Redis, as in allowWrites.
    redis.call('DEL', KEYS[2])
    for i = 2, #ARGV do redis.call('SADD', KEYS[1], ARGV[i]) end
    redis.call('SET', KEYS[2], redis.call('SCARD', KEYS[1]))
    return redis.call('SMEMBERS', KEYS[1])
end

function operations.time()
    return redis.call('TIME')
end

function operations.state()
    return redis.call('HMGET', state, 'version', 'text')
end

-- For each kind of loss its name, its count and some of its ids.
function operations.losses()
    local found = {}
    for _, what in ipairs(LOSSES) do
        local lost = redis.call('HMGET', state, 'lost ' .. what, 'lost ids ' .. what)
        if lost[1] then
            for _, part in ipairs({what, lost[1], lost[2] or ''}) do found[#found + 1] = part end
        end
    end
    return found
end

function operations.forgetLosses()
    allowWrites(state)
    -- Without a field the state would vanish, which is a loss again.
    redis.call('HINCRBY', state, 'gone', 0)
    for _, what in ipairs(LOSSES) do redis.call('HDEL', state, 'lost ' .. what, 'lost ids ' .. what) end
    return {}
end

function operations.backlog()
    local size = redis.call('LLEN', changes)
    return {text(size), string.match(redis.call('LINDEX', changes, 0) or '0', '^%S+'), text(gone() + size)}
end

-- The number before that of the first change, then the changes.
function operations.changes(after, count, characters)
    local skip = math.max(0, after - gone())
    local left, step, read = redis.call('LLEN', changes) - skip, 50, nil
    return fill({text(gone() + skip)}, math.min(tonumber(count), left), tonumber(characters), function(i)
        if (i - 1) % step == 0 then read = redis.call('LRANGE', changes, skip + i - 1, skip + i + step - 2) end
        return read[(i - 1) % step + 1]
    end)
end

function operations.notes(shelf, from, to, count, characters)
    local ids = redis.call('ZRANGEBYSCORE', shelves[shelf].due, from, to, 'LIMIT', 0, count)
    return fill({}, #ids, tonumber(characters), function(i) return redis.call('HGET', shelves[shelf].notes, ids[i]) end)
end

function operations.notesOf(shelf)
    local found = {}
    for i = 3, #ARGV do
        found[#found + 1] = redis.call('HGET', shelves[shelf].notes, ARGV[i]) or nil
    end
    return found
end

function operations.countNotes(shelf, from, to)
    return {text(redis.call('ZCOUNT', shelves[shelf].due, from, to))}
end

-- A few at a time, because Redis serves nobody else meanwhile.
function operations.hasten(shelf, from, to)
    local ids = redis.call('ZRANGEBYSCORE', shelves[shelf].due, from, to, 'LIMIT', 0, CHUNK)
    for _, id in ipairs(ids) do
        -- Removed first for a full Redis, as in allowWrites.
        redis.call('ZREM', shelves[shelf].due, id)
        redis.call('ZADD', shelves[shelf].due, 0, id)
    end
    return {text(#ids)}
end

-- After the named arguments come the notes: shelf, id, due time, and the body or nothing.
function operations.commit(holder, version, next, upTo)
    local seen = redis.call('HMGET', state, 'version', 'holder')
    if (seen[1] or '0') ~= version then return {} end
    -- Versions begin again after the state is evicted, so a holder from before may meet its own number.
    if (upTo ~= '0' or #ARGV > 5) and seen[2] ~= holder then return {} end
    -- By number, since the changes that were read may have been evicted, and others pushed.
    local removed = math.max(0, upTo - gone())
    allowWrites(state)
    redis.call('LTRIM', changes, removed, -1)
    redis.call('HSET', state, 'version', text(version + 1), 'text', next, 'gone', text(gone() + removed))
    for i = 6, #ARGV, 4 do
        local shelf, id, due, body = shelves[ARGV[i]], ARGV[i + 1], ARGV[i + 2], ARGV[i + 3]
        if body == '' then
            redis.call('HDEL', shelf.notes, id)
            redis.call('ZREM', shelf.due, id)
        else
            redis.call('HSET', shelf.notes, id, body)
            redis.call('ZADD', shelf.due, due, id)
        end
    end
    redis.call('HSET', state, 'holder', holder, 'counted', text(version + 1))
    for name, shelf in pairs(shelves) do redis.call('HSET', state, name, redis.call('HLEN', shelf.notes)) end
    return {'done'}
end

-- The operations on one lane, which alone have seven keys.
if #KEYS == 7 then checkLane() end
return operations[ARGV[1]](unpack(ARGV, 2, 6))
