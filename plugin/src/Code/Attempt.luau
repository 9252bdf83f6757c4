--!strict
-- Runs a client's compiled code within its time limit, and says how it ended. It needs no plugin
-- permissions, so that a copy of it can run in the game's own VM.

local Deadline = require(script.Parent.Deadline)
local Results = require(script.Parent.Results)
local Text = require(script.Parent.Parent.Place.Text)
local Undoable = require(script.Parent.Undoable)
local Walk = require(script.Parent.Parent.Place.Walk)

export type Options = { arguments: { any }, count: number, seconds: number, recorded: boolean }

local function describeError(problem: any): { message: any, trace: string }
	return { message = problem, trace = debug.traceback("", 2) }
end

-- What `xpcall` gave, or nil if the code was stopped.
local function await(code: any, deadline: Deadline.Deadline, options: Options, command: Walk.Command): any
	local endsAt = os.clock() + options.seconds
	local outcome: any = nil
	local thread = coroutine.create(function()
		outcome = table.pack(xpcall(code, describeError, table.unpack(options.arguments, 1, options.count)))
	end)
	deadline.thread = thread
	task.spawn(thread)
	while not outcome and deadline.state == "running" and not command.cancelled and os.clock() < endsAt do
		task.wait()
	end
	if outcome and deadline.state == "running" then
		deadline.state = "finished"
		return outcome
	end
	deadline.state = "stopped"
	pcall(task.cancel, thread)
	return nil
end

-- `chunk` takes the functions that are woven into the code, and returns the code as a function.
return function(chunk: any, options: Options, command: Walk.Command): any
	local deadline = Deadline.new(options.seconds)
	local code = chunk(
		deadline.check,
		Undoable(function(): boolean
			return options.recorded and deadline.state == "running"
		end)
	)
	local startedAt = os.clock()
	local outcome = await(code, deadline, options, command)
	local reply: any = { milliseconds = (os.clock() - startedAt) * 1000, stopped = outcome == nil }
	if outcome and outcome[1] then
		reply.values = Results.encode(table.pack(table.unpack(outcome, 2, outcome.n)))
	elseif outcome then
		-- Running out of memory skips the error handler, and leaves a bare string.
		local caught = if type(outcome[2]) == "table" then outcome[2] else { message = outcome[2], trace = "" }
		reply.thrown = Results.encode(table.pack(caught.message))[1]
		reply.trace = Text.visible(caught.trace)
	end
	return reply
end
