--!strict
-- The one road by which Studlink edits a place: plan, check, commit, report.

local Change = require(script.Change)
local Commit = require(script.Commit)
local Failure = require(script.Parent.Failure)
local Handles = require(script.Parent.Place.Handles)
local Joined = require(script.Joined)
local Pace = require(script.Parent.Place.Pace)
local Plan = require(script.Plan)
local Properties = require(script.Parent.Place.Properties)
local Protocol = require(script.Parent.Protocol)
local Report = require(script.Report)
local Revert = require(script.Revert)
local ScriptSync = require(script.ScriptSync)
local Scripts = require(script.Parent.Place.Scripts)
local Snapshot = require(script.Snapshot)
local View = require(script.Parent.Place.View)

local function checkRevisions(touches: { Change.Touch }, revisions: { [string]: string })
	for _, touch in touches do
		for _, change in touch.changes do
			local expected = if change.kind == "source" then revisions[Handles.of(change.instance)] else nil
			if expected and change.before ~= change.after and expected ~= Scripts.revision(change.before) then
				Failure.raise.STALE_SCRIPT(View.path(View.new(), change.instance))
			end
		end
	end
end

local function carryOut(
	touches: { Change.Touch },
	positions: { Change.Change },
	options: Protocol.ApplyPatch,
	command: Pace.Command
): Protocol.Outcome
	local planned: { Change.Touch } = {}
	local changesAnything = false
	for index, touch in touches do
		Pace.keep(command)
		planned[index] = table.clone(touch)
		planned[index].changes = Change.effective(touch.changes)
		changesAnything = changesAnything or #planned[index].changes > 0
	end
	if not options.force and not options.revert then
		ScriptSync.refuseOwned(planned)
	end
	checkRevisions(touches, options.revisions)
	local joined, placed = Joined.atRisk(planned, command)
	local mayMove = Report.joined(Joined.frames(joined), false)
	local fingerprint = if options.dryRun or options.expect
		then Report.fingerprint(table.move(mayMove, 1, #mayMove, #planned + 1, table.clone(planned)), command)
		else nil
	if options.expect and options.expect ~= fingerprint then
		Failure.raise.STALE_PLAN("The place has changed since this edit was checked.")
	end
	-- Even an empty recording clears the redo stack, so none is opened for nothing.
	if options.dryRun or not changesAnything then
		local view = Report.preview(planned, command)
		return {
			touched = Report.rows(view, planned, false),
			joined = Report.rows(view, mayMove, false),
			fingerprint = fingerprint,
		}
	end
	local job: Commit.Job = {
		touches = touches,
		joined = joined,
		placed = placed,
		label = options.label,
		caller = options.caller,
		alone = options.alone,
		positions = positions,
	}
	local function describe(journal: { Change.Change }, moved: { Change.Change }): any
		local view = View.new(command)
		return {
			kept = Revert.prepare(journal, command),
			touched = Report.rows(view, touches, true),
			joined = Report.rows(view, Report.joined(moved, true), true),
		}
	end
	local report, step, recorded = Commit.run(job, command, describe)
	local id = Revert.keep(report.kept, step, options.revert)
	return { touched = report.touched, joined = report.joined, recorded = recorded, id = id }
end

local Patch = {}

function Patch.apply(params: Protocol.ApplyPatch, command: Pace.Command): Protocol.Outcome
	Pace.hold(command, params.holdSeconds)
	if not params.revert then
		local touches, positions = Plan.make(params.steps, command)
		return carryOut(touches, positions, params, command)
	end
	Properties.remember(Snapshot.PROPERTY_LIST, params.lists)
	local unlisted = Properties.unlisted(Snapshot.PROPERTY_LIST, Revert.added(params.revert))
	if #unlisted > 0 then
		Failure.raise.UNLISTED_CLASSES(Snapshot.PROPERTY_LIST, { list = Snapshot.PROPERTY_LIST, classes = unlisted })
	end
	return carryOut(Revert.plan(params.revert, command), Revert.journal(params.revert), params, command)
end

return Patch
