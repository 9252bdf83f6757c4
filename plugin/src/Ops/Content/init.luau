--!strict
-- Reads all that the place holds, in pieces. A piece in which nothing has changed is not read again.

local Census = require(script.Parent.Parent.Place.Census)
local Failure = require(script.Parent.Parent.Failure)
local Handles = require(script.Parent.Parent.Place.Handles)
local Pace = require(script.Parent.Parent.Place.Pace)
local Piece = require(script.Piece)
local Properties = require(script.Parent.Parent.Place.Properties)
local Protocol = require(script.Parent.Parent.Protocol)
local Services = require(script.Parent.Parent.Place.Services)
local Slices = require(script.Parent.Parent.Place.Slices)
local Staleness = require(script.Staleness)
local Terrain = require(script.Parent.World.Terrain)

-- Watching an instance takes memory that a larger place needs for its own work.
local MAX_INSTANCES = 500_000
-- The user can edit while a pass yields. Only a pass that reads nothing has seen the place at one moment.
local MAX_PASSES = 4
-- A piece this light takes in a new neighbour, so that the pieces do not crumble.
local LIGHT_WEIGHT = Piece.MAX_WEIGHT / 4
local ROW_BYTES = 40

type Pass = {
	command: Pace.Command,
	pieces: { Piece.Piece },
	parents: { number },
	containers: { Instance },
	unsaved: { Instance },
	hasRead: boolean,
}

local pointersOf: (Instance) -> { string } = Properties.lookUp({})
local live: { [Piece.Piece]: boolean } = {}
local byRoot: { [Instance]: Piece.Piece } = {}

local function forget(piece: Piece.Piece)
	piece.watch.spoil()
	live[piece] = nil
	for _, root in piece.roots do
		if byRoot[root] == piece then
			byRoot[root] = nil
		end
	end
end

local function findUnannounced(held: { [string]: boolean }, command: Pace.Command)
	for _, instance in Staleness.retagged(command) do
		local holder: Instance? = instance
		while holder and not byRoot[holder] do
			holder = holder.Parent
		end
		if holder then
			byRoot[holder].watch.spoil()
		end
	end
	for piece in table.clone(live) do
		Pace.keep(command)
		if held[piece.id] then
			Staleness.compare(piece.watch)
		else
			piece.watch.spoil()
		end
	end
end

local function isCurrent(piece: Piece.Piece, children: { Instance }, from: number): boolean
	for offset, root in piece.roots do
		if piece.watch.isStale or children[from + offset - 1] ~= root then
			return false
		end
	end
	local after: Instance? = children[from + #piece.roots]
	local hasNewNeighbour = after ~= nil and not byRoot[after] and after.Archivable
	return piece.isShell or piece.weight >= LIGHT_WEIGHT or not hasNewNeighbour
end

local function divide(pass: Pass, container: Instance)
	local children = if container == game then Services.content() else container:GetChildren()
	local parent = if container == game then 0 else Handles.serial(container)
	local run: Piece.Piece? = nil

	local function list(piece: Piece.Piece)
		table.insert(pass.pieces, piece)
		table.insert(pass.parents, parent)
		table.move(piece.unsaved, 1, #piece.unsaved, #pass.unsaved + 1, pass.unsaved)
		if piece.isShell then
			table.insert(pass.containers, piece.roots[1])
		end
	end
	local function read(piece: Piece.Piece)
		live[piece], pass.hasRead = true, true
		for _, root in piece.roots do
			byRoot[root] = piece
		end
		Piece.encode(piece, pointersOf)
		list(piece)
		Pace.keep(pass.command)
	end
	local function endRun()
		if run then
			read(run)
			run = nil
		end
	end

	local index = 1
	while children[index] do
		local child, step = children[index], 1
		local known: Piece.Piece? = byRoot[child]
		if known and isCurrent(known, children, index) then
			endRun()
			list(known)
			step = #known.roots
		elseif not child.Archivable and container ~= game then
			endRun()
			table.insert(pass.unsaved, child)
		else
			local branch = if not (known and known.isShell) and Piece.canBeRoot(child) then Piece.branch(child) else nil
			if not branch then
				endRun()
				read(Piece.shell(child))
			elseif run and run.weight + branch.weight > Piece.MAX_WEIGHT then
				-- That yields, so the branch is gathered again.
				endRun()
				step = 0
			else
				local piece = run or Piece.new()
				Piece.add(piece, branch)
				run = piece
			end
		end
		index += step
	end
	endRun()
end

local function makePass(command: Pace.Command): Pass
	local pass: Pass =
		{ command = command, pieces = {}, parents = {}, containers = { game }, unsaved = {}, hasRead = false }
	local index = 1
	while pass.containers[index] do
		divide(pass, pass.containers[index])
		index += 1
	end
	local unlisted = table.clone(live)
	for _, piece in pass.pieces do
		unlisted[piece] = nil
	end
	for piece in unlisted do
		forget(piece)
	end
	return pass
end

return function(params: Protocol.ReadContent, command: Pace.Command): Protocol.Content
	if Census().instances > MAX_INSTANCES then
		for piece in table.clone(live) do
			forget(piece)
		end
		Failure.raise.EXPORT_FAILED(`The place has more than the {MAX_INSTANCES} instances that a checkpoint can hold.`)
	end
	pointersOf = if params.pointers then Properties.lookUp(params.pointers) else pointersOf
	findUnannounced(params.held, command)
	local pass = makePass(command)
	for _ = 2, MAX_PASSES do
		pass = if pass.hasRead then makePass(command) else pass
	end

	local pieces = Slices.new()
	for index, piece in pass.pieces do
		local body = piece.body
		local bytes = if body then #(body.model or "") + ROW_BYTES * (#body.serials + #body.links) else ROW_BYTES
		Slices.add(pieces, { id = piece.id, parent = pass.parents[index], body = body }, bytes)
		piece.body = nil
	end
	local unsaved = Slices.new()
	for _, instance in pass.unsaved do
		if instance.Parent then
			Slices.add(unsaved, { Handles.serial(instance), Handles.serial(instance.Parent) }, ROW_BYTES)
		end
	end
	local isCounted, cells = pcall(Terrain.cells)
	return {
		handles = Handles.prefix,
		pieces = pieces.first,
		unsaved = unsaved.first,
		terrainCells = if isCounted then cells else nil,
	}
end
