--!strict
-- The ops behind playtest, character, input, debug, performance and screenshot.

local Capture = require(script.Capture)
local Character = require(script.Character)
local Coverage = require(script.Coverage)
local Debugger = require(script.Debugger)
local Input = require(script.Input)
local Measure = require(script.Measure)
local Memory = require(script.Memory)
local Relay = require(script.Relay)
local Test = require(script.Test)

local Play = {}

Play.handlers = {
	addPlayers = Test.addPlayers,
	analyseScene = Measure.scene,
	breakOnExceptions = Debugger.breakOnExceptions,
	capture = Capture.take,
	character = Character.act,
	clearBreakpoints = Debugger.clear,
	coverage = Coverage.read,
	debugHits = Debugger.hits,
	enableCoverage = Coverage.enable,
	endTest = Test.finish,
	input = Input,
	profile = Measure.profile,
	readCapture = Capture.read,
	relay = Relay.forward,
	setBreakpoints = Debugger.set,
	startTest = Test.launch,
	stats = Measure.stats,
	testState = Test.state,
	walk = Character.walk,
} :: { [string]: any }

-- `handlers` are all of the plugin's, since a client can be asked anything.
function Play.start(plugin: Plugin, handlers: { [string]: any })
	Memory.start(plugin)
	-- A Studio that lacks one of these services must still get the rest of the plugin.
	pcall(Test.start)
	pcall(Coverage.start)
	pcall(Debugger.start)
	Relay.start(handlers)
end

return Play
