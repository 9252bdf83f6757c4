--!strict
-- A `require` for one test run. The engine's own keeps a module's first result, whatever has been edited since.

local Compile = require(script.Parent.Parent.Code.Compile)
local Handles = require(script.Parent.Parent.Place.Handles)
local Protocol = require(script.Parent.Parent.Protocol)

type Loaded = { thread: thread?, value: any, problem: any }

local function follow(from: Instance, path: string): Instance
	local steps = string.split(path, "/")
	local starts: { [string]: Instance? } = { ["@self"] = from, ["@game"] = game, ["."] = from.Parent }
	local found = starts[if steps[1] == ".." then "." else table.remove(steps, 1) :: string]
	for _, step in steps do
		found = found and (if step == ".." then found.Parent else found:FindFirstChild(step))
	end
	return found or error(`Unable to require module from given path '{path}'`, 3)
end

local function withTrace(problem: any): any
	return if type(problem) == "string" then debug.traceback(problem, 2) else problem
end

-- `woven` are the functions that the service has woven calls to into each text.
return function(tests: Protocol.Tests, woven: { any }): (ModuleScript) -> any
	local texts: { [Instance]: string } = {}
	for _, script in tests.texts do
		for _, handle in script.handles do
			local module = Handles.find(handle)
			if module then
				texts[module] = script.woven
			end
		end
	end
	local globals, loaded: { [Instance]: Loaded } = Compile.globals(), {}
	local load: (ModuleScript) -> any

	local function compile(module: ModuleScript): (any, string?)
		local chunk: any, problem = loadstring(texts[module] or module.Source, `={module:GetFullName()}`)
		local environment = setmetatable({ script = module }, { __index = globals }) :: any
		function environment.require(target: any): any
			target = if type(target) == "string" then follow(module, target) else target
			local isModule = typeof(target) == "Instance" and target:IsA("ModuleScript")
			return if isModule then load(target) else (require :: any)(target)
		end
		if not chunk then
			return nil, problem
		end
		return globals.setfenv(if texts[module] then (chunk :: any)(table.unpack(woven)) else chunk, environment), nil
	end

	local function run(module: ModuleScript): Loaded
		local entry: Loaded = { thread = coroutine.running(), value = nil, problem = nil }
		loaded[module] = entry
		local chunk, problem = compile(module)
		local results: any = if chunk then table.pack(xpcall(chunk, withTrace)) else { false, problem }
		if not results[1] then
			entry.problem = results[2] or "Requested module experienced an error while loading"
		elseif results.n ~= 2 then
			entry.problem = `{module:GetFullName()} did not return exactly one value`
		end
		entry.thread, entry.value = nil, results[2]
		return entry
	end

	function load(module: ModuleScript): any
		local entry = loaded[module] or run(module)
		while entry.thread do
			if coroutine.status(entry.thread :: thread) ~= "suspended" then
				error(`{module:GetFullName()} was required recursively`, 3)
			end
			task.wait()
		end
		return if entry.problem then error(entry.problem, 0) else entry.value
	end

	-- Jest loads each test's modules afresh through this, which Studio has only behind a flag.
	globals.debug = table.clone(debug :: any)
	globals.debug.loadmodule = compile
	globals._G, globals.shared = {}, {}
	return load
end
