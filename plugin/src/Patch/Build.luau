--!strict
-- Makes new instances. They are assembled outside the place, where a failure costs nothing.

local Change = require(script.Parent.Change)
local Edits = require(script.Parent.Edits)
local Failure = require(script.Parent.Parent.Failure)
local OptionalService = require(script.Parent.Parent.Place.OptionalService)
local Pace = require(script.Parent.Parent.Place.Pace)
local Protocol = require(script.Parent.Parent.Protocol)
local Scripts = require(script.Parent.Parent.Place.Scripts)
local Text = require(script.Parent.Parent.Place.Text)
local View = require(script.Parent.Parent.Place.View)
local Walk = require(script.Parent.Parent.Place.Walk)

local EncodingService: EncodingService = OptionalService("EncodingService")
local SerializationService: SerializationService = OptionalService("SerializationService")

export type Made = { touch: Change.Touch, edits: Edits.Edits }

local Build = {}

-- Puts a new instance under `parent`: at once if that is new too, else when the patch is applied.
function Build.adopt(view: View.View, instance: Instance, parent: Instance, step: number): Change.Touch
	local touch: Change.Touch = { instance = instance, action = "created", step = step, changes = {} }
	local change = Change.new(instance, "parent", "Parent", parent)
	-- Older siblings get their serial numbers first, so the newcomer takes the last index.
	View.groups(view, parent)
	View.assumeParent(view, instance, parent)
	view.fresh[instance] = true
	View.keepPace(view)
	if view.fresh[parent] then
		local ok, problem = pcall(Change.write, change, nil, parent)
		if not ok then
			Edits.refuse(Failure.raise.REFUSED_VALUE, view, nil, change, problem)
		end
	else
		table.insert(touch.changes, change)
	end
	return touch
end

-- Makes the tree, parents first, with nothing set but names.
function Build.tree(view: View.View, node: Protocol.Node, parent: Instance, step: number, made: { Made })
	local ok, instance = pcall(Instance.new :: (string) -> Instance, node.className)
	if not ok then
		Failure.raise.BAD_CLASS(
			Text.visible(tostring(instance)),
			{ origin = node.edits.origin, className = node.className }
		)
	end
	if node.name then
		instance.Name = Text.decode(node.name)
	end
	if node.id then
		view.labelled[node.id] = instance
	end
	table.insert(made, { touch = Build.adopt(view, instance, parent, step), edits = node.edits })
	for _, child in node.children do
		Build.tree(view, child, instance, step, made)
	end
end

-- Sets a new instance's values. It runs once all are made, so that they can point at each other.
function Build.furnish(view: View.View, made: Made)
	local touch, edits = made.touch, made.edits
	local now: { Change.Change } = {}
	for _, property in edits.properties do
		local change, late = Edits.property(view, edits.origin, touch.instance, property)
		local needsEditor = change.kind == "source" and #change.after >= Scripts.SOURCE_LIMIT
		table.insert(if late or needsEditor then touch.changes else now, change)
	end
	Edits.attributesAndTags(view, touch.instance, edits, now)
	for _, change in now do
		local ok, problem = pcall(Change.write, change, Change.read(change), change.after)
		if not ok then
			Edits.refuse(Failure.raise.REFUSED_VALUE, view, edits.origin, change, problem)
		end
	end
end

function Build.fromModel(base64: string): { Instance }
	local ok, roots = pcall(function(): { Instance }
		return SerializationService:DeserializeInstancesAsync(EncodingService:Base64Decode(buffer.fromstring(base64)))
	end)
	if not ok then
		Failure.raise.IMPORT_FAILED(Text.visible(tostring(roots)))
	end
	return roots
end

-- Makes a model's instances, and names some of them for the steps that follow.
function Build.unpack(view: View.View, base64: string, labels: { Protocol.Label }, command: Pace.Command)
	local members: { Instance } = {}
	local function add(instance: Instance)
		table.insert(members, instance)
	end
	for _, root in Build.fromModel(base64) do
		add(root)
		Walk.under(root, math.huge, command, add)
	end
	for _, label in labels do
		local instance: Instance? = members[label.position]
		if not instance or instance.ClassName ~= label.className then
			Failure.raise.IMPORT_FAILED("The engine did not make the model's instances in their order.")
		end
		view.labelled[label.id], view.fresh[members[label.position]] = members[label.position], true
	end
end

return Build
