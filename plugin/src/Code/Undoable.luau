--!strict
-- `Destroy` locks an instance's parent, so no undo can bring it back. The service wraps the object of
-- each `:Destroy()` and `:ClearAllChildren()` in a client's code in a call to this.

local function remove(instance: Instance)
	instance.Parent = nil
end

-- While `isRecording()`, what is in the place is only taken out of it.
return function(isRecording: () -> boolean): (object: any) -> any
	return function(object: any): any
		if typeof(object) ~= "Instance" or not isRecording() or not object:IsDescendantOf(game) then
			return object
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
