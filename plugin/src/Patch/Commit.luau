--!strict
-- Carries out planned changes, all or none. Each write goes into a journal first, and a failure is
-- rolled back from that, so a patch stays whole even where no recording opens.

local Change = require(script.Parent.Change)
local Edits = require(script.Parent.Edits)
local Failure = require(script.Parent.Parent.Failure)
local History = require(script.Parent.Parent.Place.History)
local Scripts = require(script.Parent.Parent.Place.Scripts)
local Text = require(script.Parent.Parent.Place.Text)
local Values = require(script.Parent.Parent.Place.Values)
local View = require(script.Parent.Parent.Place.View)

-- A tab that is still loading takes a write, then drops it about a third of a second later.
local TAB_SETTLE_SECONDS = 0.5

type Journal = { Change.Change }

local function write(change: Change.Change, journal: Journal)
	for _, effect in Change.sideEffects(change) do
		table.insert(journal, effect)
	end
	table.insert(journal, change)
	local ok, written = pcall(Change.write, change, change.before, change.after)
	if not ok then
		Edits.refuse(
			if change.kind == "source" then "EDIT_FAILED" else "REFUSED_VALUE",
			View.new(),
			nil,
			change,
			written
		)
	elseif not written then
		table.remove(journal)
		Failure.raise("STALE_SCRIPT", View.path(View.new(), change.instance))
	end
end

-- The text of scripts that are already in the place. This yields, so it is done before the recording
-- opens, which would otherwise take in whatever the user does meanwhile.
local function writeTexts(touches: { Change.Touch }, journal: Journal)
	local inTabs: { Change.Change } = {}
	local latest: { [Instance]: string } = {}
	for _, touch in touches do
		for _, change in touch.changes do
			if change.kind == "source" and touch.action ~= "created" then
				change.before = latest[change.instance] or change.before
				if change.before ~= change.after then
					write(change, journal)
					latest[change.instance] = change.after
					if Scripts.isOpen(change.instance) then
						table.insert(inTabs, change)
					end
				end
			end
		end
	end
	if #inTabs > 0 then
		task.wait(TAB_SETTLE_SECONDS)
	end
	for _, change in inTabs do
		if Change.holds(change, change.before) and not Change.holds(change, latest[change.instance]) then
			Edits.refuse("EDIT_FAILED", View.new(), nil, change, "its tab was still loading and dropped the edit")
		end
	end
end

local function writeTouch(touch: Change.Touch, journal: Journal)
	local original = touch.original
	if original then
		-- The copy made while planning knows nothing of the steps before this one.
		touch.instance = original:Clone()
		for _, change in touch.changes do
			change.instance = touch.instance
		end
	end
	local done: { Change.Change }, due: { Change.Change } = {}, {}
	for _, change in touch.changes do
		if change.kind ~= "source" or touch.action == "created" then
			table.insert(due, change)
		elseif change.before ~= change.after then
			table.insert(done, change)
		end
	end
	local effective = Change.effective(due)
	local isNew = touch.action == "created"
	-- One write can disturb another, as CFrame does Orientation, so each is judged when its turn comes.
	for _, change in if isNew or #effective > 0 then due else {} do
		local turn = table.clone(change)
		turn.before = Change.read(turn)
		if isNew or not Values.same(turn.before, turn.after) then
			write(turn, journal)
		end
	end
	table.move(effective, 1, #effective, #done + 1, done)
	touch.changes = done
end

-- Returns what it could not put back.
local function rollBack(journal: Journal): { string }
	local stuck = {}
	for index = #journal, 1, -1 do
		local change = journal[index]
		local ok, restored = pcall(function(): boolean
			return Change.holds(change, change.before) or Change.write(change, change.after, change.before)
		end)
		if not (ok and restored) then
			table.insert(stuck, `{View.path(View.new(), change.instance)} ({Text.visible(change.key)})`)
		end
	end
	return stuck
end

local Commit = {}

-- Returns the journal, and whether one undo takes it all back.
function Commit.run(touches: { Change.Touch }, label: string, caller: string): (Journal, boolean)
	local journal: Journal = {}
	local step: History.Step? = nil
	local ok, problem = pcall(function()
		writeTexts(touches, journal)
		local opened = History.begin(label, caller)
		step = opened
		for _, change in journal do
			table.insert(opened.texts, { instance = change.instance, before = change.before, after = change.after })
		end
		for _, touch in touches do
			writeTouch(touch, journal)
		end
	end)
	if ok then
		return journal, History.commit(step :: History.Step)
	end
	local stuck = rollBack(journal)
	if #stuck > 0 then
		local undoable = step ~= nil and History.commit(step)
		Failure.raise("ROLLBACK_FAILED", Failure.from(problem).message, { stuck = stuck, undoable = undoable })
	elseif step then
		History.abandon(step)
	end
	error(problem, 0)
end

return Commit
