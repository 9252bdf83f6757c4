--!strict
-- Reads and patches both yield. This keeps a read from seeing half a patch: any number of
-- readers or one writer, admitted in the order that they came.

type Waiter = { thread: thread, writes: boolean }

local queue: { Waiter } = {}
local readers = 0
local writing = false

local Gate = {
	-- Rises whenever Studlink may have changed the place, for caches to compare.
	epoch = 0,
}

local function tryEnter(writes: boolean): boolean
	if writing or (writes and readers > 0) then
		return false
	end
	writing = writes
	readers += if writes then 0 else 1
	return true
end

local function pass(writes: boolean, work: () -> any): any
	if #queue > 0 or not tryEnter(writes) then
		table.insert(queue, { thread = coroutine.running(), writes = writes })
		coroutine.yield()
	end
	local ok, result = pcall(work)
	if writes then
		writing = false
		Gate.epoch += 1
	else
		readers -= 1
	end
	while #queue > 0 and tryEnter(queue[1].writes) do
		task.defer((table.remove(queue, 1) :: Waiter).thread)
	end
	if not ok then
		error(result, 0)
	end
	return result
end

function Gate.read(work: () -> any): any
	return pass(false, work)
end

function Gate.write(work: () -> any): any
	return pass(true, work)
end

return Gate
