--!strict
-- Runs scripts: their globals, `require` and `loadstring`.
local Clocks = require("./Clocks")
local Log = require("./services/Log")
local Native = require("./Native")
local Sandbox = require("./Sandbox")
local Threads = require("./Threads")

type Environment = { [string]: any }
type Module = { thread: thread, waiting: { () -> () }?, value: any, problem: string? }
type Realm = { modules: { [Instance]: Module }, _G: {}, shared: {} }

local LOAD_FAILED = "Requested module experienced an error while loading"

local globals = Native.globals

-- By identity: each has its own modules, `_G` and `shared`.
local realms: { [Native.Identity]: Realm } = {}

local Scripts = {}

-- The game's scripts share one.
local function ownerOfRealm(identity: Native.Identity): Native.Identity
	return if identity >= Native.SCRIPTS then Native.GAME else identity
end

local function realmOf(user: Native.Identity): Realm
	local identity = ownerOfRealm(user)
	realms[identity] = realms[identity] or { modules = {}, _G = {}, shared = {} }
	return realms[identity]
end

function Scripts.forgetRealm(identity: Native.Identity)
	realms[identity] = nil
end

-- `getfenv` of a built-in function gives the globals, where Roblox gives the running script's own.
if Native.role ~= "Edit" then
	setmetatable(globals, {
		__index = function(_, name: string): {}?
			return if name == "_G" or name == "shared" then (realmOf(Native.identity()) :: any)[name] else nil
		end,
		__metatable = "The metatable is locked",
	})
end

function Scripts.environment(identity: Native.Identity, source: Instance?): Environment
	local environment, realm = Native.newEnvironment(), realmOf(identity)
	environment._G, environment.shared, environment.script = realm._G, realm.shared, source
	Log.scriptsByEnvironment[environment] = source
	return environment
end

local function compile(source: Instance, environment: Environment): ((...any) -> ...any)?
	local isPlugin = source:FindFirstAncestorOfClass("Plugin") ~= nil
	if isPlugin and Native.role ~= "Edit" then
		Clocks.keepMachineTime(environment)
	end
	local body, problem =
		Native.compile(Native.get(source, "Source"), "=" .. source:GetFullName(), environment, isPlugin)
	if not body then
		Log.write("MessageError", problem)
	end
	return body
end

function Scripts.run(source: Instance, identity: Native.Identity, owner: Plugin?)
	local environment = Scripts.environment(identity, source)
	environment.plugin = owner
	local body = compile(source, environment)
	if body then
		Native.spawn(identity, coroutine.create(body))
	end
end

local function load(source: Instance, module: Module)
	local body = compile(source, Scripts.environment(Native.identity(), source))
	local results: any = if body
		then table.pack(xpcall(body, function(thrown: any)
			Log.reportError(coroutine.running(), thrown)
		end))
		else { false }
	if not results[1] then
		module.problem = LOAD_FAILED
	elseif results.n ~= 2 then
		module.problem = "Module code did not return exactly one value"
	end
	module.value = results[2]
	local waiting = module.waiting or {}
	module.waiting = nil
	for _, resume in waiting do
		resume()
	end
end

-- The globals of the nearest function on the stack that is not the engine's own.
local function callersEnvironment(): Environment?
	local level = 2
	while true do
		local source, body = Sandbox.frame(level, "sf")
		if not source or Log.isScriptSource(source) then
			return if source then Native.environmentOf(body) else nil
		end
		level += 1
	end
end

local function resolve(path: string): Instance
	local requirer = Log.scriptsByEnvironment[callersEnvironment() or {}]
	local steps = string.split(path, "/")
	local starts: { [string]: Instance? } =
		{ ["@self"] = requirer, ["@game"] = game, ["."] = requirer and requirer.Parent }
	local found = if steps[1] == ".." then starts["."] else starts[table.remove(steps, 1) :: string]
	for _, step in steps do
		found = found and (if step == ".." then found.Parent else found:FindFirstChild(step))
	end
	return found or error(`Unable to require module from given path '{path}'`, 0)
end

function globals.require(target: any): any
	if type(target) == "number" then
		Native.notSimulated("Requiring an asset by its id")
	end
	local source: Instance = if type(target) == "string" then resolve(target) else target
	if typeof(source) ~= "Instance" or not source:IsA("ModuleScript") then
		error("Attempted to call require with invalid argument(s).", 0)
	end
	local modules = realmOf(Native.identity()).modules
	if not modules[source] then
		local new: Module = { thread = coroutine.create(load), waiting = {}, value = nil }
		modules[source] = new
		Native.spawn(ownerOfRealm(Native.identity()), new.thread, source, new)
	end
	local module = modules[source]
	local waiting, status = module.waiting, coroutine.status(module.thread)
	if waiting and status == "suspended" then
		Threads.await(function(resume)
			table.insert(waiting, resume)
		end)
	elseif waiting then
		error(if status == "dead" then LOAD_FAILED else "Requested module was required recursively", 0)
	end
	return if module.problem then error(module.problem, 0) else module.value
end

function globals.loadstring(source: any, name: string?): (any, string?)
	local isEnabled = Native.get(Native.service("ServerScriptService"), "LoadStringEnabled")
	if Native.role == "Client" or (Native.role == "Server" and not isEnabled) then
		error("loadstring() is not available", 0)
	elseif type(source) ~= "string" then
		error(`invalid argument #1 to 'loadstring' (string expected, got {typeof(source)})`, 2)
	end
	local environment = callersEnvironment() or Scripts.environment(Native.identity())
	return Native.compile(source, name or string.sub(source, 1, 200), environment, false)
end

return Scripts
