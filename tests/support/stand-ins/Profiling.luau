--[[
	Stats, the script profiler, coverage and scene analysis, with made-up figures in the engine's
	shapes. A server reads zero for rendering. Coverage has no record of a script that starts with
	the place, and counts a line as missed if it contains "never".
]]
local host = ...

local method = host.method

local renders = host.role ~= "Server"

for name, value in
	{
		FrameTime = if renders then 0.0166 else 0,
		HeartbeatTime = 0.002,
		RenderCPUFrameTime = if renders then 0.004 else 0,
		SceneDrawcallCount = if renders then 42 else 0,
		InstanceCount = 1234,
		MemoryTrackingEnabled = true,
	}
do
	host.property("Stats." .. name, {
		get = function()
			return value
		end,
	})
end

method("Stats:GetTotalMemoryUsageMb() -> float", function()
	return 812.345
end)
method("Stats:GetMemoryUsageMbForTag(tag: DeveloperMemoryTag) -> float", function(_, tag)
	return tag.Value * 2
end)

-- By side, while it is being profiled.
host.profiling = {}

local function sendProfile(service, side, player)
	assert(host.profiling[side], "The profiler is not running")
	local functions = {
		{ Name = "root", TotalDuration = 0.5, IsPlugin = true },
		{ Name = "poll", Source = "user_Other.rbxmx.Main", Line = 3, TotalDuration = 0.3 },
		{ Name = "tick", Source = `{side}.Idle`, Line = 1, TotalDuration = 0.001 },
		{ Name = "spin", Source = `{side}.Busy`, Line = 7, TotalDuration = 0.2 },
	}
	task.delay(0, host.fire, service, "OnNewData", player, host.jsonEncode({ Nodes = {}, Functions = functions }))
end

local function switch(side, isOn)
	return function()
		host.profiling[side] = isOn or nil
	end
end

host.event("plugin ScriptProfilerService.OnNewData(player: Player, jsonString: string)")
method("plugin ScriptProfilerService:ServerStart(frequency: int?)", switch("Server", true))
method("plugin ScriptProfilerService:ServerStop()", switch("Server", false))
method("plugin ScriptProfilerService:ClientStart(player: Player, frequency: int?)", switch("Client", true))
method("plugin ScriptProfilerService:ClientStop(player: Player)", switch("Client", false))
method("plugin ScriptProfilerService:ServerRequestData()", function(self)
	sendProfile(self, "Server")
end)
method("plugin ScriptProfilerService:ClientRequestData(player: Player)", function(self, player)
	sendProfile(self, "Client", player)
end)
method("plugin ScriptProfilerService:DeserializeJSON(jsonString: string?) -> Dictionary", function(_, json)
	return host.jsonDecode(json)
end)

local covered = {}

method("ScriptContext:EnableCoverage(instance: Instance)", function(_, script)
	if script:IsA("ModuleScript") then
		table.insert(covered, script)
	end
end)

method("ScriptContext:GetCoverageStats() -> Array", function()
	local records = {}
	for position, script in covered do
		local hits = {}
		for number, line in string.split(script.Source, "\n") do
			hits[number] = if string.match(line, "^%s*e?n?d?$") then -1 elseif string.find(line, "never") then 0 else 1
		end
		records[position] = {
			Script = script,
			GetHits = function()
				return hits, {}
			end,
		}
	end
	return records
end)

local function node(name, size, ...)
	return { Name = name, Size = size, Children = { ... } }
end

for section, tree in
	{
		InstanceComposition = node(
			"Total",
			30,
			node("UI", 10),
			node("3D Objects", 20, node("Part", 20, node("Too deep", 1)))
		),
		TriangleComposition = { Name = "Total", Sizes = { Triangles = 9000, Drawcalls = 12 } },
		ScriptMemory = 4096,
		AnimationMemory = node("Total", 64, {
			Name = "Walk",
			Size = 64,
			AssetId = "rbxassetid://1",
			Owners = { { Name = "Animator", ClassName = "Animator" } },
		}),
		AudioMemory = false,
		UnparentedInstances = node("Total", 0),
	}
do
	method(`yields SceneAnalysisService:Get{section}Async() -> {section}Result`, function()
		host.pause()
		return tree or error("Audio memory is not tracked", 0)
	end)
end
