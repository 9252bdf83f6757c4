--!strict
-- Plugins run on Studio's own thread, so a long read gives it back at short intervals.

local Failure = require(script.Parent.Parent.Failure)
local Handles = require(script.Parent.Handles)

-- A step that cannot pause, such as one of Luau's collector, may come on top of it.
local USUAL_STRETCH_SECONDS = 0.003
local LONGEST_STRETCH_SECONDS = 0.05
local SHARE_OF_A_FRAME = 0.15
local CHILDREN_IN_A_CROWD = 5000

export type Command = { id: string, cancelled: boolean }

local pausesAt: { [Command]: number } = setmetatable({}, { __mode = "k" }) :: any
local crowded: { [Instance]: boolean } = setmetatable({}, { __mode = "k" }) :: any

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

-- Keeps pace too. Listing cannot pause, so a parent that is known to be crowded gets a stretch to itself.
function Pace.children(command: Command?, parent: Instance): { Instance }
	if command then
		if crowded[parent] and pausesAt[command] then
			pausesAt[command] = 0
		end
		Pace.keep(command)
	end
	local children = parent:GetChildren()
	if #children >= CHILDREN_IN_A_CROWD then
		-- The serial keeps Luau from collecting the key.
		Handles.serial(parent)
		crowded[parent] = true
	end
	return children
end

return Pace
