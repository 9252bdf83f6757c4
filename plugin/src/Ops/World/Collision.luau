--!strict
-- Collision groups, and the parts that are in them.

local Engine = require(script.Parent.Engine)
local Handles = require(script.Parent.Parent.Parent.Place.Handles)
local Resolve = require(script.Parent.Parent.Parent.Place.Resolve)
local Space = require(script.Parent.Space)
local Text = require(script.Parent.Parent.Parent.Place.Text)
local View = require(script.Parent.Parent.Parent.Place.View)
local Walk = require(script.Parent.Parent.Parent.Place.Walk)

type Change = { action: string?, group: string, with: string, collidable: boolean }

-- Newer builds have these methods on Workspace, and deprecate those of PhysicsService.
local function registry(): PhysicsService
	local found, method = pcall(function(): any
		return (workspace :: any).GetRegisteredCollisionGroups
	end)
	return if found and type(method) == "function" then workspace :: any else game:GetService("PhysicsService")
end

local Collision = {}

-- Makes the change, if one is given, and lists the groups.
function Collision.groups(change: Change): any
	return Engine.try("COLLISION_FAILED", function(): any
		local groups = registry()
		if change.action == "create" then
			groups:RegisterCollisionGroup(change.group)
		elseif change.action == "remove" then
			groups:UnregisterCollisionGroup(change.group)
		elseif change.action == "collidable" then
			groups:CollisionGroupSetCollidable(change.group, change.with, change.collidable)
		end
		local registered, listed = groups:GetRegisteredCollisionGroups(), {}
		for index, group in registered do
			local passesThrough = {}
			for _, other in registered do
				if not groups:CollisionGroupsAreCollidable(group.name, other.name) then
					table.insert(passesThrough, Text.visible(other.name))
				end
			end
			listed[index] = { name = Text.visible(group.name), mask = group.mask, passesThrough = passesThrough }
		end
		return listed
	end)
end

function Collision.parts(params: { paths: { Resolve.Path } }): { string }
	local handles = {}
	for index, part in Space.parts(Resolve.allForWrite(View.new(), params.paths)) do
		handles[index] = Handles.of(part)
	end
	return handles
end

function Collision.members(params: { group: string }, command: Walk.Command): number
	local count = 0
	Walk.under(game, math.huge, command, function(instance: Instance)
		if instance:IsA("BasePart") and instance.CollisionGroup == params.group then
			count += 1
		end
	end)
	return count
end

return Collision
