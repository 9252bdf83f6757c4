--!strict
-- Runs a client's code as one undo step, within a time limit, and gathers what it prints.

local Compile = require(script.Parent.Parent.Code.Compile)
local Deadline = require(script.Parent.Parent.Code.Deadline)
local Gate = require(script.Parent.Parent.Place.Gate)
local History = require(script.Parent.Parent.Place.History)
local Log = require(script.Parent.Parent.Place.Log)
local Results = require(script.Parent.Parent.Code.Results)
local Text = require(script.Parent.Parent.Place.Text)
local Undoable = require(script.Parent.Parent.Code.Undoable)
local Values = require(script.Parent.Parent.Place.Values)
local View = require(script.Parent.Parent.Place.View)
local Walk = require(script.Parent.Parent.Place.Walk)

local MOST_OUTPUT_LINES = 5000
local MOST_OUTPUT_BYTES = 4_000_000
local QUIET_FRAMES = 3
local LONGEST_OUTPUT_WAIT_SECONDS = 0.5

-- `source` is a chunk that takes the functions woven into the code, and returns the code as a function.
type Params = { source: string, arguments: { any }, seconds: number, caller: string }

local function describeError(problem: any): { message: any, trace: string }
	return { message = problem, trace = debug.traceback("", 2) }
end

-- What `xpcall` gave, or nil if the code was stopped.
local function await(
	code: any,
	arguments: { any },
	deadline: Deadline.Deadline,
	params: Params,
	command: Walk.Command
): any
	local endsAt = os.clock() + params.seconds
	local outcome: any = nil
	local thread = coroutine.create(function()
		outcome = table.pack(xpcall(code, describeError, table.unpack(arguments, 1, #params.arguments)))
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

return function(params: Params, command: Walk.Command): any
	local chunk, privileged = Compile.chunk(params.source)
	local deadline = Deadline.new(params.seconds)

	local arguments, view = {}, View.new()
	for index, argument in params.arguments do
		arguments[index] = Values.decode(view, argument)
	end

	local output, lineCount, byteCount = {}, 0, 0
	local stopListening = Log.listen(function(level: string, message: string)
		lineCount += 1
		byteCount += #message
		if lineCount <= MOST_OUTPUT_LINES and byteCount <= MOST_OUTPUT_BYTES then
			table.insert(output, { level, Text.visible(message) })
		end
	end)

	local step = History.begin("Run code", params.caller)
	local code = chunk(
		deadline.check,
		Undoable(function(): boolean
			return step.recording ~= nil and deadline.state == "running"
		end)
	)
	local startedAt = os.clock()
	local outcome = await(code, arguments, deadline, params, command)
	local reply: any = {
		milliseconds = (os.clock() - startedAt) * 1000,
		privileged = privileged,
		stopped = outcome == nil,
		couldRecord = step.recording ~= nil,
		recorded = History.commit(step),
	}
	Gate.epoch += 1

	-- The log hears of a line only after `print` has returned.
	local quiet, giveUpAt = 0, os.clock() + LONGEST_OUTPUT_WAIT_SECONDS
	while quiet < QUIET_FRAMES and os.clock() < giveUpAt do
		local before = lineCount
		task.wait()
		quiet = if lineCount == before then quiet + 1 else 0
	end
	stopListening()
	reply.output, reply.omittedLines = output, lineCount - #output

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
