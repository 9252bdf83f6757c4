--!strict
-- Visits instances breadth first, giving Studio its thread back at short intervals.

local Failure = require(script.Parent.Parent.Failure)
local Services = require(script.Parent.Services)

local MOST_VISITS = 1_000_000
local LONGEST_STRETCH_SECONDS = 0.006

export type Command = { id: string, cancelled: boolean }

local Walk = {}

-- Visits what is under `root`, down to `depth` levels. Under `game` that is only the services
-- that hold content. Returns how many it visited and how many services it left out.
function Walk.under(
	root: Instance,
	depth: number,
	command: Command,
	visit: (instance: Instance, childCount: number, level: number) -> ()
): (number, number)
	local current: { Instance }, hidden = root:GetChildren(), 0
	if root == game then
		current, hidden = Services.content()
	end
	local visits, level = 0, 1
	local pauseAt = os.clock() + LONGEST_STRETCH_SECONDS
	while #current > 0 do
		local below: { Instance } = {}
		for _, instance in current do
			local children = instance:GetChildren()
			visit(instance, #children, level)
			if level < depth then
				table.move(children, 1, #children, #below + 1, below)
			end
			visits += 1
			if visits > MOST_VISITS then
				Failure.raise("TOO_BROAD", `The search covers more than {MOST_VISITS} instances.`)
			elseif os.clock() > pauseAt then
				task.wait()
				if command.cancelled then
					Failure.raise("CANCELLED", "The call was cancelled.")
				end
				pauseAt = os.clock() + LONGEST_STRETCH_SECONDS
			end
		end
		current = below
		level += 1
	end
	return visits, hidden
end

return Walk
