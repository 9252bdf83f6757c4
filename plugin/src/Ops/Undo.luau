--!strict
-- Steps through Studio's undo history, which the user and every client share.

local Failure = require(script.Parent.Parent.Failure)
local History = require(script.Parent.Parent.Place.History)
local Text = require(script.Parent.Parent.Place.Text)
local View = require(script.Parent.Parent.Place.View)

type Params = { undoing: boolean, steps: number, caller: string, force: boolean }

local function peek(undoing: boolean, caller: string): any
	local name, step = History.peek(undoing)
	if not name then
		return nil
	elseif not step then
		return { label = Text.visible(name), owner = "user" }
	end
	return { label = step.label, owner = if step.caller == caller then "you" else "another client" }
end

return function(params: Params): any
	local applied, keptText = {}, {}
	local problem: string? = nil
	for _ = 1, params.steps do
		local step = peek(params.undoing, params.caller)
		if not step or (step.owner ~= "you" and not params.force) then
			break
		end
		local ok, kept = pcall(History.travel, params.undoing)
		if not ok then
			problem = Text.visible(Failure.from(kept).message)
			break
		end
		table.insert(applied, step)
		for _, instance in kept do
			table.insert(keptText, View.path(View.new(), instance))
		end
	end
	return {
		applied = applied,
		keptText = keptText,
		problem = problem,
		nextUndo = peek(true, params.caller),
		nextRedo = peek(false, params.caller),
	}
end
