--!strict
-- Resolves and checks a whole patch, and lists its changes. Nothing in the place is changed here.

local Build = require(script.Parent.Build)
local Change = require(script.Parent.Change)
local Edits = require(script.Parent.Edits)
local Failure = require(script.Parent.Parent.Failure)
local Pace = require(script.Parent.Parent.Place.Pace)
local Protocol = require(script.Parent.Parent.Protocol)
local Resolve = require(script.Parent.Parent.Place.Resolve)
local Services = require(script.Parent.Parent.Place.Services)
local Text = require(script.Parent.Parent.Place.Text)
local View = require(script.Parent.Parent.Place.View)

type Planner = {
	command: Pace.Command,
	view: View.View,
	-- The hierarchy after the moves so far. Paths resolve in `view`, as they stood before the patch.
	moved: View.View,
	touches: { Change.Touch },
	deletions: { Change.Touch },
	made: { Build.Made },
	edited: { Build.Made },
	positions: { Change.Change },
}

local function existing(view: View.View, instance: Instance, action: Change.Action, step: number): Change.Touch
	return { instance = instance, action = action, step = step, changes = {}, pathBefore = View.path(view, instance) }
end

local function resolveMovable(view: View.View, path: Resolve.Path): Instance
	local instance = Resolve.forWrite(view, path)
	if instance == game or Services.isFixed(instance) then
		Failure.raise.PROTECTED(View.path(view, instance))
	end
	return instance
end

local function nearestAncestorIn(planner: Planner, from: Instance?, set: { [Instance]: boolean }): Instance?
	local current = from
	while current and not set[current] do
		local assumed = planner.moved.parents[current] ~= nil
		current = View.parent(if assumed then planner.moved else planner.view, current)
	end
	return current
end

local function planCreate(planner: Planner, step: { parent: Resolve.Path, node: Protocol.Node }, index: number)
	local from = #planner.made + 1
	Build.tree(planner.view, step.node, Resolve.forWrite(planner.view, step.parent), index, planner.made)
	for position = from, #planner.made do
		table.insert(planner.touches, planner.made[position].touch)
	end
end

local function addWhole(planner: Planner, root: Instance, parent: Instance, index: number)
	local touch = Build.adopt(planner.view, root, parent, index)
	touch.descendants = #root:GetDescendants()
	table.insert(planner.touches, touch)
end

local function planInsert(planner: Planner, step: { parent: Resolve.Path, model: string }, index: number)
	local parent = Resolve.forWrite(planner.view, step.parent)
	for _, root in Build.fromModel(step.model) do
		addWhole(planner, root, parent, index)
	end
end

local function planAttach(
	planner: Planner,
	step: { parent: Resolve.Path, held: Resolve.Path, name: string? },
	index: number
)
	local root = Resolve.forValue(planner.view, step.held)
	if Services.isFixed(root) then
		Failure.raise.PROTECTED(root.ClassName)
	end
	if step.name then
		root.Name = step.name
	end
	addWhole(planner, root, Resolve.forWrite(planner.view, step.parent), index)
end

local function planSet(planner: Planner, step: { targets: { Resolve.Path }, edits: Protocol.Edits }, index: number)
	for _, path in step.targets do
		Pace.keep(planner.command)
		local touch = existing(planner.view, Resolve.forWrite(planner.view, path), "modified", index)
		table.insert(planner.touches, touch)
		table.insert(planner.edited, { touch = touch, edits = step.edits })
	end
end

local function planDelete(planner: Planner, step: { target: Resolve.Path }, index: number)
	local touch = existing(planner.view, resolveMovable(planner.view, step.target), "deleted", index)
	touch.descendants = #touch.instance:GetDescendants()
	table.insert(planner.deletions, touch)
end

local function planMove(
	planner: Planner,
	step: { target: Resolve.Path, to: Resolve.Path, name: string?, clone: boolean },
	index: number
)
	local view = planner.view
	local instance, parent = resolveMovable(view, step.target), Resolve.forWrite(view, step.to)
	local touch = existing(view, instance, if step.clone then "cloned" else "moved", index)
	if step.clone then
		touch.original = instance
		touch.instance = instance:Clone() or Failure.raise.NOT_COPYABLE(View.path(view, instance))
		View.groups(view, parent)
	elseif nearestAncestorIn(planner, parent, { [instance] = true }) then
		Failure.raise.BAD_MOVE(View.path(view, instance), { to = View.path(view, parent) })
	else
		View.assumeParent(planner.moved, instance, parent)
	end
	if step.name then
		table.insert(touch.changes, Change.new(touch.instance, "property", "Name", Text.decode(step.name)))
	end
	table.insert(touch.changes, Change.new(touch.instance, "parent", "Parent", parent))
	table.insert(planner.touches, touch)
end

-- As if the instance had left that position, which is what `Order` puts right.
local function planOrder(
	planner: Planner,
	step: { target: Resolve.Path, parent: Resolve.Path, index: number, previous: Resolve.Path? }
)
	local view = planner.view
	local change = Change.new(Resolve.forWrite(view, step.target), "parent", "Parent", nil)
	change.before = Resolve.forWrite(view, step.parent)
	change.position = { index = step.index, previous = step.previous and Resolve.forWrite(view, step.previous) }
	table.insert(planner.positions, change)
end

local function planEdits(view: View.View, touch: Change.Touch, edits: Edits.Edits, scratch: Instance)
	for _, property in edits.properties do
		local change = Edits.property(view, edits.origin, touch.instance, property)
		change.joined = edits.mayBeCarried and change.key == "CFrame" and touch.instance:IsA("BasePart")
		table.insert(touch.changes, change)
	end
	Edits.rehearse(touch.instance, touch.changes)
	Edits.attributesAndTags(view, touch.instance, edits, touch.changes)
	for _, change in touch.changes do
		-- Only the engine knows its rules for attributes, and it will tell us on any instance.
		if change.kind == "attribute" and not Change.holds(change, change.after) then
			local ok, problem = pcall(scratch.SetAttribute, scratch, change.key, change.after)
			if not ok then
				Edits.refuse(Failure.raise.REFUSED_VALUE, view, edits.origin, change, problem)
			end
		end
	end
end

-- Deletions come last, and only the topmost are carried out: a recording does not see what happens
-- to an instance that has already left the place.
local function planDeletions(planner: Planner)
	local doomed: { [Instance]: boolean } = {}
	for _, touch in planner.deletions do
		doomed[touch.instance] = true
	end
	local listed: { [Instance]: boolean } = {}
	for _, touch in planner.deletions do
		local instance = touch.instance
		if not listed[instance] and not nearestAncestorIn(planner, View.parent(planner.moved, instance), doomed) then
			listed[instance] = true
			table.insert(touch.changes, Change.new(instance, "parent", "Parent", nil))
			table.insert(planner.touches, touch)
		end
	end
end

local Plan = {}

-- Also gives the positions among their siblings that instances are to take.
function Plan.make(steps: { Protocol.Step }, command: Pace.Command): ({ Change.Touch }, { Change.Change })
	local planner: Planner = {
		command = command,
		view = View.new(command),
		moved = View.new(),
		touches = {},
		deletions = {},
		made = {},
		edited = {},
		positions = {},
	}
	for index, step in steps do
		Pace.keep(command)
		if step.op == "create" then
			planCreate(planner, step, index)
		elseif step.op == "insert" then
			planInsert(planner, step, index)
		elseif step.op == "unpack" then
			Build.unpack(planner.view, step.model, step.labels, command)
		elseif step.op == "attach" then
			planAttach(planner, step, index)
		elseif step.op == "set" then
			planSet(planner, step, index)
		elseif step.op == "delete" then
			planDelete(planner, step, index)
		elseif step.op == "move" then
			planMove(planner, step, index)
		elseif step.op == "order" then
			planOrder(planner, step)
		end
	end
	for _, made in planner.made do
		Pace.keep(command)
		Build.furnish(planner.view, made)
	end
	local scratch = Instance.new("Folder")
	for _, edited in planner.edited do
		Pace.keep(command)
		planEdits(planner.view, edited.touch, edited.edits, scratch)
	end
	planDeletions(planner)
	return planner.touches, planner.positions
end

return Plan
