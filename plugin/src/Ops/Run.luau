--!strict
-- Runs a client's code as one undo step, within a time limit, and gathers what it prints.

local Attempt = require(script.Parent.Parent.Code.Attempt)
local Compile = require(script.Parent.Parent.Code.Compile)
local Gate = require(script.Parent.Parent.Place.Gate)
local History = require(script.Parent.Parent.Place.History)
local InGame = require(script.Parent.Parent.Code.InGame)
local Log = require(script.Parent.Parent.Place.Log)
local Text = require(script.Parent.Parent.Place.Text)
local Values = require(script.Parent.Parent.Place.Values)
local View = require(script.Parent.Parent.Place.View)
local Walk = require(script.Parent.Parent.Place.Walk)

local MOST_OUTPUT_LINES = 5000
local MOST_OUTPUT_BYTES = 4_000_000
local QUIET_FRAMES = 3
local LONGEST_OUTPUT_WAIT_SECONDS = 0.5

-- `source` is a chunk that takes the functions woven into the code, and returns the code as a function.
type Params = { source: string, vm: string, arguments: { any }, seconds: number, caller: string }

return function(params: Params, command: Walk.Command): any
	local chunk: any, privileged = nil, false
	if params.vm ~= "game" then
		chunk, privileged = Compile.chunk(params.source)
	end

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
	local options =
		{ arguments = arguments, count = #params.arguments, seconds = params.seconds, recorded = step.recording ~= nil }
	-- A recording left open would keep every later edit out of the undo history.
	local ok, reply: any = pcall(function(): any
		return if chunk then Attempt(chunk, options, command) else InGame(params.source, params.seconds, command)
	end)
	local recorded = History.commit(step)
	Gate.epoch += 1
	if not ok then
		stopListening()
		error(reply, 0)
	end
	reply.privileged, reply.couldRecord, reply.recorded = privileged, options.recorded, recorded

	-- The log hears of a line only after `print` has returned.
	local quiet, giveUpAt = 0, os.clock() + LONGEST_OUTPUT_WAIT_SECONDS
	while quiet < QUIET_FRAMES and os.clock() < giveUpAt do
		local before = lineCount
		task.wait()
		quiet = if lineCount == before then quiet + 1 else 0
	end
	stopListening()
	reply.output, reply.omittedLines = output, lineCount - #output
	return reply
end
