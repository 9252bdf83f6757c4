--!strict
-- A part of the place that is small enough to serialise within a frame: a run of siblings with all that
-- is in them, or the shell of an instance whose children are in pieces of their own.

local Engine = require(script.Parent.Parent.World.Engine)
local Failure = require(script.Parent.Parent.Parent.Failure)
local Handles = require(script.Parent.Parent.Parent.Place.Handles)
local OptionalService = require(script.Parent.Parent.Parent.Place.OptionalService)
local Properties = require(script.Parent.Parent.Parent.Place.Properties)
local Protocol = require(script.Parent.Parent.Parent.Protocol)
local Scripts = require(script.Parent.Parent.Parent.Place.Scripts)
local Services = require(script.Parent.Parent.Parent.Place.Services)
local Staleness = require(script.Parent.Staleness)
local Text = require(script.Parent.Parent.Parent.Place.Text)
local Values = require(script.Parent.Parent.Parent.Place.Values)

local CollectionService: CollectionService = OptionalService("CollectionService")
local EncodingService: EncodingService = OptionalService("EncodingService")
local SerializationService: SerializationService = OptionalService("SerializationService")

local TEXT_BYTES_PER_WEIGHT = 500

export type Piece = {
	id: string,
	roots: { Instance },
	isShell: boolean,
	weight: number,
	watch: Staleness.Watch,
	unsaved: { Instance },
	-- Until it is encoded.
	members: { Instance },
	-- Until it is sent.
	body: Protocol.PieceBody?,
}

-- An instance and what a save would keep inside it, depth first.
export type Branch = { members: { Instance }, unsaved: { Instance }, weight: number }

local lastId = 0
local serialisable: { [string]: boolean } = {}

local Piece = { MAX_WEIGHT = 500 }

local function serialise(roots: { Instance }): buffer
	return SerializationService:SerializeInstancesAsync(roots)
end

-- Whether it can stand at the top of a model. The view's camera could, but it never stands still.
function Piece.canBeRoot(instance: Instance): boolean
	local className = instance.ClassName
	if instance == workspace.CurrentCamera or Services.isFixed(instance) then
		return false
	elseif serialisable[className] == nil then
		serialisable[className] = pcall(Instance.new :: any, className) or pcall(serialise, { instance })
	end
	return serialisable[className]
end

local function gather(instance: Instance, branch: Branch): boolean
	table.insert(branch.members, instance)
	branch.weight += if Scripts.is(instance) then 1 + #(instance :: Script).Source // TEXT_BYTES_PER_WEIGHT else 1
	for _, child in instance:GetChildren() do
		if not child.Archivable then
			table.insert(branch.unsaved, child)
		elseif branch.weight >= Piece.MAX_WEIGHT or not gather(child, branch) then
			return false
		end
	end
	return true
end

-- Nil if it is too much for one piece.
function Piece.branch(root: Instance): Branch?
	local branch: Branch = { members = {}, unsaved = {}, weight = 0 }
	return if gather(root, branch) then branch else nil
end

function Piece.new(): Piece
	lastId += 1
	return {
		id = tostring(lastId),
		roots = {},
		isShell = false,
		weight = 0,
		watch = Staleness.new(),
		unsaved = {},
		members = {},
	}
end

function Piece.add(piece: Piece, branch: Branch)
	table.insert(piece.roots, branch.members[1])
	piece.weight += branch.weight
	Staleness.listen(piece.watch, branch.members[1].DescendantAdded)
	for _, member in branch.members do
		table.insert(piece.members, member)
		Staleness.follow(piece.watch, member)
	end
	for _, instance in branch.unsaved do
		table.insert(piece.unsaved, instance)
		Staleness.listen(piece.watch, instance:GetPropertyChangedSignal("Archivable"))
	end
end

function Piece.shell(instance: Instance): Piece
	local piece = Piece.new()
	piece.roots, piece.members, piece.isShell = { instance }, { instance }, true
	if instance ~= workspace.CurrentCamera then
		Staleness.follow(piece.watch, instance)
	end
	return piece
end

local function childless(instance: Instance): Instance?
	local ok, copy = pcall(Instance.fromExisting, instance)
	if not ok then
		return nil
	end
	-- The reference promises only the properties.
	for name, value in instance:GetAttributes() do
		pcall(copy.SetAttribute, copy, name, Values.unwrap(value))
	end
	for _, tag in CollectionService:GetTags(instance) do
		CollectionService:AddTag(copy, tag)
	end
	return copy
end

local function linksOf(piece: Piece, pointersOf: (Instance) -> { string }): { Protocol.PieceLink }
	local links: { Protocol.PieceLink }, inside: { [Instance]: boolean } = {}, {}
	for _, member in piece.members do
		inside[member] = not piece.isShell
	end
	local function note(from: Instance, name: string, value: any)
		if typeof(value) == "Instance" and not inside[value] then
			table.insert(links, { from = Handles.serial(from), name = name, to = Handles.serial(value) })
		end
	end
	for _, member in piece.members do
		for _, name in pointersOf(member) do
			note(member, name, select(2, Properties.read(member, name)))
		end
		for name, value in member:GetAttributes() do
			note(member, `${name}`, Values.unwrap(value))
		end
	end
	return links
end

-- Gives it its body. This yields.
function Piece.encode(piece: Piece, pointersOf: (Instance) -> { string })
	local serials, names = {}, {}
	for index, member in piece.members do
		serials[index], names[index] = Handles.serial(member), member.Name
	end
	local body: Protocol.PieceBody = {
		serials = serials,
		names = Scripts.digest(table.concat(names, "\0")),
		links = linksOf(piece, pointersOf),
		drafts = {},
	}
	for instance, text in piece.watch.texts do
		if Scripts.normalise(text) ~= Scripts.normalise((instance :: Script).Source) then
			table.insert(body.drafts, { Handles.serial(instance), Text.encode(text) } :: { any })
		end
	end

	local roots = piece.roots
	if piece.isShell then
		roots = { if Piece.canBeRoot(roots[1]) then childless(roots[1]) else nil } :: { any }
	end
	if roots[1] then
		local model: buffer = Engine.try(Failure.raise.EXPORT_FAILED, function(): buffer
			return serialise(roots)
		end)
		body.model = buffer.tostring(EncodingService:Base64Encode(model))
	end
	piece.body, piece.members = body, {}
end

return Piece
