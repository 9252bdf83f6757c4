--!strict
-- What Rust calls in a DataModel, and what extensions and `Place::eval` know as `host`.
local Bindables = require("./classes/Bindables")
local Editor = require("./services/Editor")
local Gameplay = require("./classes/Gameplay")
local History = require("./services/History")
local Http = require("./services/Http")
local Log = require("./services/Log")
local Members = require("./Members")
local Native = require("./Native")
local Physics = require("./services/Physics")
local Plugin = require("./services/Plugin")
local Scripts = require("./Scripts")
local Threads = require("./Threads")

-- Runs Luau as the user's command bar would.
local function evaluate(host: any, source: string, isRecorded: boolean, finish: (ok: boolean, result: any) -> ())
	local environment = Scripts.environment(Native.USER)
	environment.host = host
	local body, problem = Native.compile(source, "=CommandBar", environment, false)
	if not body then
		finish(false, problem)
		return
	end
	local function run()
		local before = Native.pendingEdits()
		local ok, result = pcall(body)
		if isRecorded and Native.pendingEdits() > before then
			History.finishUserStep()
		end
		Threads.pause()
		finish(ok, result)
	end
	Native.spawn(Native.USER, coroutine.create(run))
end

return {
	-- For Rust
	evaluate = evaluate,
	loadPlugin = Plugin.load,
	unloadPlugin = Plugin.unload,
	log = Log.write,
	reportError = Log.reportError,
	onNetwork = Http.onNetwork,
	collisionsOf = Physics.collisionsOf,

	-- For declaring members, and changing or hiding them as another Studio would have them
	method = Members.method,
	event = Members.event,
	property = Members.property,
	callback = Members.callback,
	override = Members.override,
	hide = Native.hide,
	members = Native.members,

	-- For implementing them
	role = Native.role,
	globals = Native.globals,
	GAME = Native.GAME,
	create = Native.create,
	service = Native.service,
	get = Native.get,
	set = Native.set,
	fire = Native.fire,
	spawn = Native.spawn,
	await = Threads.await,
	pause = Threads.pause,
	runScript = Scripts.run,
	invoke = Bindables.invoke,
	onServerInvoke = Gameplay.onServerInvoke,
	onClientInvoke = Gameplay.onClientInvoke,
	serialize = Native.serialize,
	deserialize = Native.deserialize,
	jsonEncode = Native.jsonEncode,
	jsonDecode = Native.jsonDecode,
	uuid = Native.uuid,
	pendingEdits = Native.pendingEdits,

	-- For playing the user
	editor = Editor,
	plugins = Plugin.state,
	setTheme = Plugin.setTheme,
}
