--!strict
-- Studio cannot stop a loop that never yields, so the service weaves a call to `check` into every
-- loop and function of a client's code, and `check` throws once the time is up.

local BREATH_SECONDS = 0.25

export type Deadline = {
	check: () -> (),
	-- The thread that runs the code, which `check` may pause to let Studio draw and answer reads.
	thread: thread?,
	state: "running" | "stopped" | "finished",
}

local Deadline = {}

function Deadline.new(seconds: number): Deadline
	local deadline: Deadline = { check = function() end, thread = nil, state = "running" }
	local endsAt = os.clock() + seconds
	local breathAt = os.clock() + BREATH_SECONDS
	local stretchEndsAt: number? = nil

	function deadline.check()
		local now = os.clock()
		if deadline.state == "finished" then
			-- Threads and handlers that the code left behind may live on, but may not hold Studio.
			if not stretchEndsAt then
				stretchEndsAt = now + seconds
				task.delay(0, function()
					stretchEndsAt = nil
				end)
			end
			if now < (stretchEndsAt or now) then
				return
			end
		elseif deadline.state == "running" and now < endsAt then
			if now > breathAt and coroutine.running() == deadline.thread and coroutine.isyieldable() then
				task.wait()
				breathAt = os.clock() + BREATH_SECONDS
			end
			return
		end
		deadline.state = "stopped"
		error(`stopped by Studlink at its limit of {seconds} s`, 2)
	end

	return deadline
end

return Deadline
