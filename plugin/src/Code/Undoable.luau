--!strict
-- `Destroy` locks an instance's parent, so no undo can bring it back, and code that sets waypoints of
-- its own would split our step. The service wraps the object of each such call in a call to this.

local function ignore() end

local ALREADY_RECORDING = {
	SetWaypoint = ignore,
	FinishRecording = ignore,
	TryBeginRecording = function(): string
		return "Studlink"
	end,
}

local function remove(instance: Instance)
	instance.Parent = nil
end

-- While `isRecording()`, what is in the place is only taken out of it.
return function(isRecording: () -> boolean): (object: any) -> any
	return function(object: any): any
		if typeof(object) ~= "Instance" or not isRecording() or not object:IsDescendantOf(game) then
			return object
		elseif object:IsA("ChangeHistoryService") then
			return ALREADY_RECORDING
		end
		return {
			Destroy = function()
				remove(object)
			end,
			ClearAllChildren = function()
				for _, child in object:GetChildren() do
					-- The engine also passes over those that are fixed in place, such as Terrain.
					pcall(remove, child)
				end
			end,
		}
	end
end
