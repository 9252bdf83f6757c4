--!strict
-- Runs a client's code as one undo step, within a time limit, and rolls it back if it fails.

local Attempt = require(script.Parent.Parent.Code.Attempt)
local Compile = require(script.Parent.Parent.Code.Compile)
local Deadline = require(script.Parent.Parent.Code.Deadline)
local History = require(script.Parent.Parent.Place.History)
local InGame = require(script.Parent.Parent.Code.InGame)
local Output = require(script.Parent.Parent.Code.Output)
local Pace = require(script.Parent.Parent.Place.Pace)
local Protocol = require(script.Parent.Parent.Protocol)
local Supervise = require(script.Parent.Parent.Place.Supervise)
local Testing = require(script.Parent.Parent.Testing)
local Values = require(script.Parent.Parent.Place.Values)
local View = require(script.Parent.Parent.Place.View)
local Watch = require(script.Parent.Parent.Code.Watch)

local MAX_NAMED = 25
local STUCK_SECONDS = 5

local running: { [Pace.Command]: boolean } = setmetatable({}, { __mode = "k" }) :: any

local function rollBack(step: History.Step, watch: Watch.Watch, command: Pace.Command): Protocol.Unrestored
	step.unrecorded = Watch.unrecorded(watch)
	local shortfall = History.complete(step, true, command)
	task.wait()
	-- Whatever is still not where it began, Studio could not put back.
	local names, view = Watch.stop(watch, command).run(true, command), View.new()
	table.move(shortfall.unrestored, 1, #shortfall.unrestored, #names + 1, names)
	for _, instance in shortfall.keptText do
		table.insert(names, `the text of {View.path(view, instance)}`)
	end
	return { names = table.move(names, 1, MAX_NAMED, 1, {}), count = #names }
end

-- Returns whether one undo takes the code back, and how many scripts' text it changed.
local function keep(step: History.Step, watch: Watch.Watch, command: Pace.Command): (boolean, number)
	step.unrecorded = Watch.unrecorded(watch)
	local recorded = History.commit(step, #step.unrecorded.texts > 0 or step.unrecorded.groups ~= nil)
	task.wait()
	local check = Watch.stop(watch, command)
	if recorded then
		History.setCheck(step, check)
	end
	return recorded, #step.unrecorded.texts
end

type Terms = { read seconds: number, read holdSeconds: number, read caller: string, read alone: boolean }
type Code = {
	-- Nil for code that runs in the game's VM.
	chunk: any,
	source: string,
	privileged: boolean,
	arguments: { any },
	count: number,
	destroyIsFinal: boolean,
	isTrial: boolean,
}

local function execute(code: Code, params: Terms, command: Pace.Command): Protocol.Ran
	running[command] = true
	-- A playtest has no undo.
	local watch = if game:GetService("RunService"):IsEdit() then Watch.start(command) else nil
	local finishOutput = Output.listen()
	local step = History.begin("Run code", params.caller)
	local couldRecord = step.recording ~= nil
	local options: Attempt.Options = {
		arguments = code.arguments,
		count = code.count,
		seconds = params.seconds,
		holdSeconds = params.holdSeconds,
		recorded = couldRecord,
		avoidsDestroy = watch ~= nil and code.destroyIsFinal,
		isTrial = code.isTrial,
	}
	local ok, result = Supervise(command, STUCK_SECONDS, function(): Protocol.Ending
		return if code.chunk
			then Attempt(code.chunk, options, command)
			else InGame(code.source, params.seconds, command)
	end)
	local ending: Protocol.Ending = if ok then result else { milliseconds = 0, stopped = true, yielded = true }
	local reply: Protocol.Ran = {
		ending = ending,
		output = {},
		omittedLines = 0,
		privileged = code.privileged,
		cancelled = command.cancelled,
		couldRecord = couldRecord,
		recorded = false,
		rewritten = 0,
	}

	-- While code yields a person can edit, and those edits join the recording.
	local isUnwanted = code.isTrial or not ending.values
	if watch and isUnwanted and (params.alone or not ending.yielded) and History.cancel(step) then
		reply.rollback = rollBack(step, watch, command)
	elseif watch and couldRecord then
		reply.recorded, reply.rewritten = keep(step, watch, command)
	else
		History.commit(step, true)
		if watch then
			Watch.stop(watch, command)
		end
	end
	reply.output, reply.omittedLines = finishOutput()
	running[command] = nil
	return if ok then reply else error(result, 0)
end

local Run = {}

function Run.run(params: Protocol.RunCode, command: Pace.Command): Protocol.Ran
	Pace.hold(command, params.holdSeconds)
	local chunk: any, privileged = nil, false
	if params.vm ~= "game" then
		chunk, privileged = Compile.chunk(params.source)
	end
	local arguments, view = {}, View.new()
	for index, argument in params.arguments do
		arguments[index] = Values.decode(view, argument)
	end
	return execute({
		chunk = chunk,
		source = params.source,
		privileged = privileged,
		arguments = arguments,
		count = #params.arguments,
		destroyIsFinal = params.destroyIsFinal,
		isTrial = false,
	}, params, command)
end

function Run.tests(params: Protocol.RunTests, command: Pace.Command): Protocol.Tested
	Pace.hold(command, params.holdSeconds)
	local report: Protocol.TestReport = { passed = 0, skipped = 0, failures = {} }
	local ran = execute({
		chunk = Testing(params.tests, report),
		source = "",
		privileged = true,
		arguments = {},
		count = 0,
		-- Tests check what the real `Destroy` does.
		destroyIsFinal = false,
		isTrial = true,
	}, params, command)
	return { ran = ran, report = report }
end

-- Stops the code that runs, and all that earlier code left running.
function Run.stopAll()
	for command in running do
		command.cancelled = true
	end
	Deadline.stopAll()
end

return Run
