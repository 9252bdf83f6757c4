--!strict
-- Visits instances breadth first, at a pace that leaves Studio responsive.

local Failure = require(script.Parent.Parent.Failure)
local Pace = require(script.Parent.Pace)
local Services = require(script.Parent.Services)

local MOST_VISITS = 1_000_000

export type Command = Pace.Command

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
			end
			Pace.keep(command)
		end
		current = below
		level += 1
	end
	return visits, hidden
end

return Walk
