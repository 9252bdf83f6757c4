--!strict
-- Plugins run on Studio's own thread, so a long read gives it back at short intervals.

local Failure = require(script.Parent.Parent.Failure)

-- A step that cannot pause, such as listing 20,000 children, may come on top of it.
local USUAL_STRETCH_SECONDS = 0.003
local LONGEST_STRETCH_SECONDS = 0.05
local SHARE_OF_A_FRAME = 0.15

export type Command = { id: string, cancelled: boolean }

local pausesAt: { [Command]: number } = setmetatable({}, { __mode = "k" }) :: any

local Pace = {}

-- Call it often. It yields when the command has held the thread long enough, and ends a cancelled one.
function Pace.keep(command: Command)
	local pauseAt = pausesAt[command]
	if pauseAt and os.clock() < pauseAt then
		return
	end
	-- Where frames are slow anyway, a fixed share of each keeps a long read from taking minutes.
	local frame = if pauseAt then task.wait() else 0
	if command.cancelled then
		Failure.raise("CANCELLED", "The call was cancelled.")
	end
	pausesAt[command] = os.clock()
		+ math.clamp(frame * SHARE_OF_A_FRAME, USUAL_STRETCH_SECONDS, LONGEST_STRETCH_SECONDS)
end

return Pace
