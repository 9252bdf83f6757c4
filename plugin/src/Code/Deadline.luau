--!strict
-- Studio cannot stop a loop that never yields, so the service weaves a call to `check` into every
-- loop and function of a client's code, and `check` throws once the code is to stop.

local Threads = require(script.Parent.Threads)

local PAUSE_EVERY_SECONDS = 0.25

export type Deadline = {
	state: "running" | "stopped" | "finished",
	seconds: number,
	endsAt: number,
	pauseAt: number,
	-- Once the code has finished, when the threads that it left behind must next have yielded.
	stretchEndsAt: number?,
	-- The thread that runs the code, which `check` may pause to let Studio draw and answer reads.
	thread: thread?,
	generation: number,
	-- Where the code was when its time ran out.
	trace: string?,
}

-- Code from before the last `stopAll` may not run, whatever calls it.
local generation = 0

local Deadline = {}

-- The first pause comes after `holdSeconds`.
function Deadline.new(seconds: number, holdSeconds: number): Deadline
	local now = os.clock()
	return {
		state = "running",
		seconds = seconds,
		endsAt = now + seconds,
		pauseAt = now + holdSeconds,
		generation = generation,
	}
end

function Deadline.stop(deadline: Deadline)
	deadline.state = "stopped"
	Threads.stop(deadline)
end

function Deadline.stopAll()
	generation += 1
	Threads.stop(nil)
end

-- Threads and handlers that the code left behind may live on, but may not hold Studio.
local function stretchEnd(deadline: Deadline, now: number): number
	if not deadline.stretchEndsAt then
		deadline.stretchEndsAt = now + deadline.seconds
		task.delay(0, function()
			deadline.stretchEndsAt = nil
			if deadline.state == "stopped" then
				Deadline.stop(deadline)
			end
		end)
	end
	return deadline.stretchEndsAt or now
end

-- A function that one call defined may be run by a later one, so the limit is that of the thread.
function Deadline.checker(own: Deadline): () -> ()
	return function()
		local thread, now = coroutine.running(), os.clock()
		local deadline: Deadline = Threads.ownerOf(thread, own)
		if deadline.generation ~= generation then
			error("stopped by the user of Studlink", 2)
		elseif deadline.state == "finished" and now < stretchEnd(deadline, now) then
			return
		elseif deadline.state == "running" and now < deadline.endsAt then
			if now > deadline.pauseAt and thread == deadline.thread and coroutine.isyieldable() then
				task.wait()
				deadline.pauseAt = os.clock() + PAUSE_EVERY_SECONDS
			end
			return
		end
		deadline.state, deadline.trace = "stopped", deadline.trace or debug.traceback("", 2)
		error(`stopped by Studlink at its limit of {deadline.seconds} s`, 2)
	end
end

return Deadline
