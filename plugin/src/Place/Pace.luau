--!strict
-- Plugins run on Studio's own thread, so a long read gives it back at short intervals.

local Failure = require(script.Parent.Parent.Failure)

local LONGEST_STRETCH_SECONDS = 0.004

export type Command = { id: string, cancelled: boolean }

local pausesAt: { [Command]: number } = setmetatable({}, { __mode = "k" }) :: any

local Pace = {}

-- Call it often. It yields when the command has held the thread long enough, and ends a cancelled one.
function Pace.keep(command: Command)
	local pauseAt = pausesAt[command]
	if pauseAt and os.clock() < pauseAt then
		return
	elseif pauseAt then
		task.wait()
	end
	if command.cancelled then
		Failure.raise("CANCELLED", "The call was cancelled.")
	end
	pausesAt[command] = os.clock() + LONGEST_STRETCH_SECONDS
end

return Pace
