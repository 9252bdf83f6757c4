--!strict
-- The writes of one patch, each noted before it is made, so that they can be rolled back and checked.

local Change = require(script.Parent.Change)
local Edits = require(script.Parent.Edits)
local Failure = require(script.Parent.Parent.Failure)
local Order = require(script.Parent.Order)
local Pace = require(script.Parent.Parent.Place.Pace)
local Properties = require(script.Parent.Parent.Place.Properties)
local Supervise = require(script.Parent.Parent.Place.Supervise)
local Text = require(script.Parent.Parent.Place.Text)
local View = require(script.Parent.Parent.Place.View)

export type Journal = { changes: { Change.Change }, siblings: Order.Snapshots, command: Pace.Command }

local Journal = {
	-- How long a cancelled patch waits for the editor to take a script's text.
	STUCK_SECONDS = 5,
}

function Journal.new(command: Pace.Command): Journal
	return { changes = {}, siblings = {}, command = command }
end

function Journal.write(journal: Journal, change: Change.Change)
	Pace.keep(journal.command)
	if change.kind == "parent" then
		Order.note(journal.siblings, change)
	end
	for _, effect in Change.sideEffects(change, journal.command) do
		table.insert(journal.changes, effect)
	end
	table.insert(journal.changes, change)
	local ok, written = pcall(Change.write, change, change.before, change.after)
	if not ok then
		local raise = if change.kind == "source" then Failure.raise.EDIT_FAILED else Failure.raise.REFUSED_VALUE
		Edits.refuse(raise, View.new(), nil, change, written)
	elseif not written then
		table.remove(journal.changes)
		Failure.raise.STALE_SCRIPT(View.path(View.new(), change.instance))
	end
end

-- Puts what the changes had moved back in order. The moves for that cancel out, so they stay
-- in the journal only until all are made.
function Journal.restoreOrder(journal: Journal, reverted: { Change.Change })
	local length = #journal.changes
	Order.restore(reverted, function(instance: Instance, parent: Instance?)
		Pace.keep(journal.command)
		local change = Change.new(instance, "parent", "Parent", parent)
		change.before = instance.Parent
		Order.note(journal.siblings, change)
		table.insert(journal.changes, change)
		-- One that the engine will not move keeps its position.
		pcall(Change.write, change, change.before, parent)
	end)
	for index = #journal.changes, length + 1, -1 do
		journal.changes[index] = nil
	end
end

-- Puts `changes` in place of the `count` that begin at `from`.
function Journal.splice(journal: Journal, from: number, count: number, changes: { Change.Change })
	local old = journal.changes
	local new = table.move(changes, 1, #changes, from, table.move(old, 1, from - 1, 1, {}))
	journal.changes = table.move(old, from + count, #old, #new + 1, new)
end

local function describe(view: View.View, change: Change.Change): string
	local instance = change.instance
	local path = if instance:IsDescendantOf(game) then View.path(view, instance) else Text.visible(instance.Name)
	return `{path} ({Text.visible(change.key)})`
end

-- Returns what it could not put back. `onlyText` is for when Studio has taken back the rest.
function Journal.rollBack(journal: Journal, onlyText: boolean): { string }
	local failed = {}
	for index = #journal.changes, 1, -1 do
		local change = journal.changes[index]
		local function putBack(): boolean
			return Change.holds(change, change.before) or Change.write(change, change.after, change.before)
		end
		Pace.pause(journal.command)
		local ok, restored = true, true
		if change.kind == "source" then
			ok, restored = Supervise(journal.command, Journal.STUCK_SECONDS, putBack)
		elseif not onlyText then
			ok, restored = pcall(putBack)
		end
		if not (ok and restored) then
			table.insert(failed, change)
		end
	end
	if not onlyText then
		Order.restore(journal.changes, function(instance: Instance, parent: Instance?)
			Pace.pause(journal.command)
			pcall(Properties.set, instance, "Parent", parent)
		end)
	end
	local stuck, view = {}, View.new()
	for index, change in failed do
		stuck[index] = describe(view, change)
	end
	return stuck
end

-- Names what an undo or a redo of these changes left as it was.
function Journal.check(changes: { Change.Change }, undoing: boolean, command: Pace.Command): { string }
	local missed, view = {}, View.new()
	local seen: { [string]: { [Instance]: boolean } } = {}
	for _, change in changes do
		Pace.pause(command)
		local instance, key = change.instance, `{change.kind} {change.key}`
		seen[key] = seen[key] or {}
		-- Only the first write of a value knows the original, and a view of others is judged by those.
		local isView = change.backing ~= nil and #change.backing > 0 or Properties.isPivot(instance, change.key)
		local counts = change.kind == "parent" or (change.kind ~= "source" and instance:IsDescendantOf(game))
		if counts and not isView and not seen[key][instance] then
			local from, to = change.before, change.after
			if undoing then
				from, to = to, from
			end
			if not Change.holds(change, to) and Change.holds(change, from) then
				table.insert(missed, describe(view, change))
			end
		end
		seen[key][instance] = true
	end
	return missed
end

return Journal
