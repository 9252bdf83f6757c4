--!strict
-- Studlink's steps in Studio's undo history. Recordings leave out script text, so each step has a
-- name of its own, and the text goes back when a step of that name is undone or redone.

local ChangeHistoryService = game:GetService("ChangeHistoryService")

local Gate = require(script.Parent.Gate)
local Handles = require(script.Parent.Handles)
local Scripts = require(script.Parent.Scripts)

local MOST_STEPS = 1000
local MARKER = "StudlinkUndoStep"

export type TextEdit = { instance: Instance, before: string, after: string }
export type Step = {
	name: string,
	label: string,
	caller: string,
	recording: string?,
	texts: { TextEdit },
	-- All that the step did was taken back before it closed.
	void: boolean,
	-- Events still to come for an undo or redo whose text `History.travel` has already seen to.
	echoes: number,
}

local steps: { [string]: Step } = {}
local order: { string } = {}
local stepCount = 0

local function tryRecording(name: string): string?
	local ok, recording = pcall(function(): string?
		return ChangeHistoryService:TryBeginRecording(name)
	end)
	return if ok then recording else nil
end

local function finish(recording: string, operation: Enum.FinishRecordingOperation): boolean
	-- Code that we ran may have closed the recording itself.
	return (pcall(function()
		ChangeHistoryService:FinishRecording(recording, operation)
	end))
end

-- Returns the scripts that it left alone because someone has changed them since.
local function restoreTexts(step: Step, undoing: boolean): { Instance }
	local kept = {}
	for index = 1, #step.texts do
		local edit = step.texts[if undoing then #step.texts + 1 - index else index]
		local from, to = edit.before, edit.after
		if undoing then
			from, to = to, from
		end
		local ok, written = pcall(Scripts.replace, edit.instance, from, to)
		if not (ok and written) and Scripts.read(edit.instance) ~= to then
			table.insert(kept, edit.instance)
		end
	end
	return kept
end

local History = {}

-- The name of the step that the next undo or redo would take, and our record of it if it is ours.
function History.peek(undoing: boolean): (string?, Step?)
	local can: any, name: any
	if undoing then
		can, name = ChangeHistoryService:GetCanUndo()
	else
		can, name = ChangeHistoryService:GetCanRedo()
	end
	local step = if can then steps[name] else nil
	if not can or (step and step.void) then
		return nil, nil
	end
	return name or "", step
end

-- No recording opens in a playtest or during a drag; `recording` is then nil.
function History.begin(label: string, caller: string): Step
	-- Edits that nobody recorded would join our step and be undone with it. A waypoint takes them
	-- first, and makes no step if there are none.
	pcall(function()
		ChangeHistoryService:SetWaypoint("Earlier edits")
	end)
	stepCount += 1
	local name = `Studlink: {label} ({Handles.load}-{stepCount})`
	return {
		name = name,
		label = label,
		caller = caller,
		recording = tryRecording(name),
		texts = {},
		void = false,
		echoes = 0,
	}
end

-- Closes the step, and says whether one undo now takes it back.
function History.commit(step: Step): boolean
	local recording = step.recording
	if not recording then
		return false
	end
	local edit = step.texts[1]
	if edit then
		-- Text alone is no change to a recording, and a recording with no change makes no step.
		pcall(function()
			edit.instance:SetAttribute(MARKER, true)
			edit.instance:SetAttribute(MARKER, nil)
		end)
	end
	if not finish(recording, Enum.FinishRecordingOperation.Commit) or History.peek(true) ~= step.name then
		return false
	end
	steps[step.name] = step
	table.insert(order, step.name)
	if #order > MOST_STEPS then
		steps[table.remove(order, 1) :: string] = nil
	end
	return true
end

-- Closes a step whose changes have been taken back by hand. Cancelling instead could take the
-- user's edits with it, and would leave the failed work one redo away.
function History.abandon(step: Step)
	local recording = step.recording
	if recording and not (History.peek(true) and finish(recording, Enum.FinishRecordingOperation.Append)) then
		step.texts = {}
		step.void = true
		History.commit(step)
	end
end

-- Undoes or redoes one step, and returns the scripts whose text it had to leave.
function History.travel(undoing: boolean): { Instance }
	local _, step = History.peek(undoing)
	if step then
		step.echoes += 1
	end
	local service: any = ChangeHistoryService
	local ok, problem = pcall(if undoing then service.Undo else service.Redo, service)
	if not ok then
		if step then
			step.echoes -= 1
		end
		error(problem, 0)
	end
	return if step then restoreTexts(step, undoing) else {}
end

local function follow(undoing: boolean): (string) -> ()
	return function(name: string)
		local step = steps[name]
		if step and step.echoes > 0 then
			step.echoes -= 1
		elseif step then
			local kept = Gate.write(function(): { Instance }
				return restoreTexts(step, undoing)
			end)
			for _, instance in kept do
				warn(`Studlink left the text of {instance:GetFullName()} as it is, because it has been edited since.`)
			end
		end
	end
end

function History.start()
	ChangeHistoryService.OnUndo:Connect(follow(true))
	ChangeHistoryService.OnRedo:Connect(follow(false))
end

return History
