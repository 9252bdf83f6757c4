local equal, failure = expect.equal, expect.failure

local function module(source, parent)
	local script = Instance.new("ModuleScript")
	script.Source, script.Parent = source, parent
	return script
end

local slow = module("task.wait() return { script = script }", game.ReplicatedStorage)
equal(require(slow).script, slow)
equal(require(slow), require(slow))
equal(require(module('return require("./ModuleScript")', game.ReplicatedStorage)), require(slow))
-- Two scripts with the same full name each find their own neighbour.
local twins = {}
for number = 1, 2 do
	local home = Instance.new("Folder", game.ServerStorage)
	module(`return {number}`, home).Name = "Neighbour"
	twins[number] = require(module('return function() return select(2, pcall(require, "./Neighbour")) end', home))
end
equal(`{twins[1]()} {twins[2]()}`, "1 2")
failure("exactly one value", require, module(""))
failure("error while loading", require, module("return +"))
failure("error while loading", require, module("return require(script)"))

equal(loadstring("return 1 + 1")(), 2)
equal(select(2, loadstring("x = = 1", "=snippet")):match("^snippet:1:"), "snippet:1:")
equal(setfenv(loadstring("return answer"), { answer = 42 })(), 42)
equal(`{io} {os.execute} {os.getenv} {dofile} {loadfile}`, "nil nil nil nil nil")
failure("readonly", function()
	math.pi = 3
end)

local function misread()
	return workspace.Nope
end
local message = 'Nope is not a valid member of Workspace "Workspace"'
equal(select(2, pcall(misread)), message)
equal(select(2, xpcall(misread, type)), "string")
equal(select(2, coroutine.resume(coroutine.create(misread))), message)
equal(select(2, pcall(coroutine.wrap(misread))), message)
equal(select(2, pcall(error, { code = 1 })).code, 1)
equal(string.find(select(2, xpcall(misread, debug.traceback)), "host", 1, true), nil)

-- A handler finds what failed right above it, and then the function that it failed in.
local _, above = xpcall(misread, function()
	return { source = debug.info(2, "s"), caller = debug.info(coroutine.running(), 3, "f") }
end)
equal(above.source, "[C]")
equal(above.caller, misread)

task.wait()
local lines, reported = {}, nil
game:GetService("LogService").MessageOut:Connect(function(line)
	table.insert(lines, line)
end)
game:GetService("ScriptContext").Error:Connect(function(_, _, script)
	reported = script
end)
local broken = module("return function()\n\terror('boom')\nend", workspace)
print("one", 2)
equal(#lines, 0)
task.spawn(require(broken))
task.wait()
equal(
	table.concat(lines, "|"),
	"one 2|Workspace.ModuleScript:2: boom|Stack Begin|Script 'Workspace.ModuleScript', Line 2|Stack End"
)
equal(reported, broken)

local order = ""
task.delay(0, function()
	order ..= "c"
end)
task.defer(function()
	order ..= "b"
end)
task.cancel(task.defer(function()
	order ..= "x"
end))
local sleeper = task.spawn(function()
	task.wait(3600)
	order ..= "a"
end)
task.spawn(sleeper)
task.wait()
task.wait()
equal(order, "abc")

local clusters = {}
for first, last in utf8.graphemes("ae\u{301}\u{1F1EB}\u{1F1F7}", 2) do
	table.insert(clusters, `{first}-{last}`)
end
equal(table.concat(clusters, " "), "2-4 5-12")
equal(utf8.nfcnormalize("e\u{301}") .. utf8.nfdnormalize("\u{E9}"), "\u{E9}e\u{301}")

failure("Workspace:PGSIsEnabled is not simulated", workspace.PGSIsEnabled, workspace)
failure("Workspace.PersistentLoaded is not simulated", function()
	return workspace.PersistentLoaded
end)
