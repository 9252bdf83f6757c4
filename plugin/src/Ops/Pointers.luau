--!strict
-- Finds the properties that hold an instance.

local Properties = require(script.Parent.Parent.Place.Properties)
local Protocol = require(script.Parent.Parent.Protocol)
local Resolve = require(script.Parent.Parent.Place.Resolve)
local Slices = require(script.Parent.Parent.Place.Slices)
local View = require(script.Parent.Parent.Place.View)
local Walk = require(script.Parent.Parent.Place.Walk)

local ROW_BYTES = 120

return function(params: Protocol.FindPointers, command: Walk.Command): Protocol.PointerSlice
	local view, pointers = View.new(command), Slices.new()
	local target = Resolve.forRead(view, params.target)
	local pointersOf = Properties.lookUp(params.properties)
	Walk.all(game, command, function(instance: Instance)
		for _, name in pointersOf(instance) do
			local _, value = Properties.read(instance, name)
			if value == target then
				Slices.add(pointers, { path = View.path(view, instance), property = name }, ROW_BYTES)
			end
		end
	end)
	return pointers.first
end
