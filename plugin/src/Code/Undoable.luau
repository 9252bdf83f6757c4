--!strict
-- Stands in for the engine's methods that would keep a client's code from being taken back. The
-- service wraps the object of each use of one, as in `undoable(part, "Destroy").Destroy`.

local Threads = require(script.Parent.Threads)

export type Options = {
	-- `Destroy` would lock an instance's parent, so that no undo could bring it back.
	avoidsDestroy: boolean,
	-- While this holds, waypoints and recordings of the code's own would split our step.
	isRecording: () -> boolean,
}

local DEBRIS_SECONDS = 10

local function ignore() end

local ALREADY_RECORDING: { [string]: any } = {
	SetWaypoint = ignore,
	FinishRecording = ignore,
	TryBeginRecording = function(): string
		return "Studlink"
	end,
}
local CONNECTS: { [string]: boolean } = { Connect = true, connect = true, ConnectParallel = true, Once = true }

-- The engine's own timer could not be stopped with the code.
local function destroyLater(_: Instance, item: Instance, seconds: number?)
	Threads.task.delay(seconds or DEBRIS_SECONDS, item.Destroy, item)
end

return function(options: Options): (object: any, name: string) -> any
	local destroyed: { [Instance]: boolean } = {}

	local function destroy(instance: Instance)
		local ancestor: Instance? = instance
		while ancestor and not (destroyed[ancestor] and ancestor.Parent == nil) do
			ancestor = ancestor.Parent
		end
		-- What went with an ancestor stays in it, since a recording may not see what happens out there.
		if not ancestor and instance.Parent then
			instance.Parent = nil
		end
		destroyed[instance] = true
	end

	local function clear(instance: Instance)
		for _, child in instance:GetChildren() do
			-- The engine also passes over those that are fixed in place, such as Terrain.
			pcall(destroy, child)
		end
	end

	local removals: { [string]: any } = { Destroy = destroy, destroy = destroy, ClearAllChildren = clear }

	local function standIn(object: any, name: string): ((...any) -> ...any)?
		if typeof(object) == "RBXScriptSignal" and CONNECTS[name] then
			return function(signal: any, handler: any): RBXScriptConnection
				return Threads.keep(signal[name](signal, handler))
			end
		elseif typeof(object) ~= "Instance" then
			return nil
		elseif object:IsA("Debris") and name == "AddItem" then
			return destroyLater
		elseif object:IsA("ChangeHistoryService") and options.isRecording() then
			return ALREADY_RECORDING[name]
		end
		return if options.avoidsDestroy then removals[name] else nil
	end

	return function(object: any, name: string): any
		local method = standIn(object, name)
		if not method then
			return object
		end
		local proxy = {}
		proxy[name] = function(self: any, ...: any): any
			local target = if self == proxy then object else self
			if typeof(target) ~= typeof(object) then
				error(`Expected ':' not '.' calling member function {name}`, 2)
			end
			return method(target, ...)
		end
		return proxy
	end
end
