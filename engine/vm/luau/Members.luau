--!strict
--[[
	Declares members of engine classes. A signature reads as the API dump has it:

		Members.method("plugin yields Class:Name(first: string, second: int?) -> bool", implementation)
		Members.event("Class.Name(child: Instance)")

	Arguments are checked against it before the implementation sees them.
]]
local Native = require("./Native")

type Body = (...any) -> ...any
export type Callbacks = { [Instance]: { body: Body, identity: Native.Identity }? }

local Members = {}

function Members.method(signature: string, implementation: Body)
	local check = Native.checker(signature)
	Native.declare("Method", signature, {
		body = function(...: any): ...any
			return implementation(check(...))
		end,
	})
end

function Members.event(signature: string)
	Native.declare("Event", signature, {})
end

-- Takes over how a property is read (`get`) or written (`set`).
function Members.property(name: string, parts: Native.Parts)
	Native.declare("Property", name, parts)
end

-- Returns the table, by instance, of what was assigned and by whom.
function Members.callback(signature: string): Callbacks
	local class, name = string.match(signature, "(%w+)%.(%w+)")
	local assigned: Callbacks = {}
	Native.declare("Callback", signature, {
		get = function()
			error(
				`{name} is a callback member of {class}; you can only set the callback value, get is not available`,
				0
			)
		end,
		set = function(self: Instance, body: any)
			if body ~= nil and type(body) ~= "function" then
				error(`invalid argument #3 to '{name}' (function expected, got {typeof(body)})`, 0)
			end
			assigned[self] = if body then { body = body :: any, identity = Native.identity() } else nil
		end,
	})
	return assigned
end

local function declareUnavailable(class: string, names: string, onCall: (subject: string) -> ...any)
	for name in string.gmatch(names, "%w+") do
		Native.declare("Unavailable", `{class}.{name}`, {
			body = function()
				onCall(`{class}:{name}`)
			end,
		})
	end
end

-- Real methods that the engine cannot carry out, as names separated by spaces.
function Members.needsStudio(class: string, names: string)
	declareUnavailable(class, names, Native.notSimulated)
end

-- Real methods that change only how things look or sound. They do nothing, and are counted.
function Members.unseen(class: string, names: string)
	declareUnavailable(class, names, Native.noteGap)
end

-- Wraps a method, or the writing of a property, in `wrapper(original, self, ...)`. Nil unwraps it.
function Members.override(name: string, wrapper: Body?)
	local original = Native.originalOf(name)
		or function(self: Instance, value: any)
			Native.assign(self, string.match(name, "%w+$") :: string, value)
		end
	Native.replace(name, wrapper and function(...: any): ...any
		return wrapper(original, ...)
	end)
end

return Members
