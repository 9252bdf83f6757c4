--!strict
-- Carries out planned changes, all or none. A failure is rolled back from the journal, so a patch
-- stays whole even where no recording opens.

local Change = require(script.Parent.Change)
local Edits = require(script.Parent.Edits)
local Failure = require(script.Parent.Parent.Failure)
local History = require(script.Parent.Parent.Place.History)
local Joined = require(script.Parent.Joined)
local Journal = require(script.Parent.Journal)
local Pace = require(script.Parent.Parent.Place.Pace)
local Scripts = require(script.Parent.Parent.Place.Scripts)
local Supervise = require(script.Parent.Parent.Place.Supervise)
local View = require(script.Parent.Parent.Place.View)

-- A tab that is still loading takes a write, then drops it about a third of a second later.
local TAB_SETTLE_SECONDS = 0.5

export type Job = {
	touches: { Change.Touch },
	-- The parts that joints may move: those that the touches do not place, and those that they do.
	joined: { BasePart },
	placed: { BasePart },
	label: string,
	caller: string,
	-- No person can edit the place meanwhile.
	alone: boolean,
	-- Changes whose instances return to where they stood among their siblings.
	positions: { Change.Change },
}

-- The text of scripts that are already in the place. This yields, so it is done before the recording
-- opens, which would otherwise take in whatever the user does meanwhile.
local function writeTexts(touches: { Change.Touch }, journal: Journal.Journal)
	local inTabs: { Change.Change } = {}
	local latest: { [Instance]: string } = {}
	for _, touch in touches do
		for _, change in touch.changes do
			if change.kind == "source" and touch.action ~= "created" then
				change.before = latest[change.instance] or change.before
				if change.before ~= change.after then
					Journal.write(journal, change)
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
			Edits.refuse(
				Failure.raise.EDIT_FAILED,
				View.new(),
				nil,
				change,
				"its tab was still loading and dropped the edit"
			)
		end
	end
end

local function writeTouch(touch: Change.Touch, journal: Journal.Journal)
	Pace.keep(journal.command)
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
		if isNew or not Change.isSame(turn, turn.before, turn.after) then
			Journal.write(journal, turn)
		end
	end
	table.move(effective, 1, #effective, #done + 1, done)
	touch.changes = done
end

-- Call it while the journal holds only the text of scripts that were already in the place.
local function noteTexts(step: History.Step, journal: Journal.Journal)
	for index, change in journal.changes do
		step.unrecorded.texts[index] = { instance = change.instance, before = change.before, after = change.after }
	end
end

local function checkOf(changes: { Change.Change }): History.Check
	return {
		weight = #changes,
		run = function(undoing: boolean, command: Pace.Command): { string }
			return Journal.check(changes, undoing, command)
		end,
	}
end

local Commit = {}

type Reporter = (journal: { Change.Change }, joined: { Change.Change }) -> any

-- `report` runs before the step closes, so that its failure too is rolled back. Returns what that
-- gave, the step, and whether one undo takes it all back.
function Commit.run(job: Job, command: Pace.Command, report: Reporter): (any, History.Step, boolean)
	local journal = Journal.new(command)
	local opened: History.Step? = nil
	local ok, result = Supervise(command, Journal.STUCK_SECONDS, function(): any
		writeTexts(job.touches, journal)
		local step = History.begin(job.label, job.caller)
		opened = step
		noteTexts(step, journal)
		-- These come before their causes, so that they are put back after them.
		Journal.splice(journal, #journal.changes + 1, 0, Joined.frames(job.placed))
		local frames, framesAt = Joined.frames(job.joined), #journal.changes + 1
		Journal.splice(journal, framesAt, 0, frames)
		for _, touch in job.touches do
			writeTouch(touch, journal)
		end
		Journal.restoreOrder(journal, job.positions)
		local moved = Joined.moved(frames, command)
		Journal.splice(journal, framesAt, #frames, moved)
		local reported = report(journal.changes, moved)
		-- What follows cannot be rolled back, so it must start well short of the script timeout.
		Pace.pause(command)
		return reported
	end)
	local step = opened :: History.Step?
	if ok and step then
		local recorded = History.commit(step, true)
		if recorded then
			History.setCheck(step, checkOf(journal.changes))
		end
		return result, step, recorded
	end
	-- Cancelling is quick and exact, but would take a person's edits with it.
	local cancelled = job.alone and step ~= nil and History.cancel(step)
	local stuck = Journal.rollBack(journal, cancelled)
	if #stuck > 0 then
		-- What is left becomes a step, so that an undo can try again.
		local last = if step and not cancelled then step else History.begin(job.label, job.caller)
		if step then
			last.unrecorded = step.unrecorded
		else
			noteTexts(last, journal)
		end
		local facts = { stuck = stuck, undoable = History.commit(last, true) }
		Failure.raise.ROLLBACK_FAILED(Failure.from(result).message, facts)
	elseif step and not cancelled then
		History.abandon(step)
	end
	error(result, 0)
end

return Commit
