--!strict
-- Gives an instance a serial number. It orders siblings that share a name, which the engine
-- lists in no stable order, and it makes the handle that stands in for a path.

local HttpService = game:GetService("HttpService")

local GENERATION_SIZE = 500_000

-- Names this load of the plugin, so that a handle from another place or an earlier load fits nothing.
local LOAD = string.lower(string.sub(HttpService:GenerateGUID(false), 1, 6))

type Generation = { serials: { [Instance]: number }, instances: { [number]: Instance }, size: number }

local function newGeneration(): Generation
	return { serials = {}, instances = {}, size = 0 }
end

-- The references must be strong: Luau may collect the wrapper of an instance that lives on. Two
-- generations bound them, and only what goes unused for a whole generation is forgotten.
local young, old = newGeneration(), newGeneration()
local lastSerial = 0

local Handles = { load = LOAD }

function Handles.serial(instance: Instance): number
	local known = young.serials[instance]
	if known then
		return known
	end
	local serial = old.serials[instance]
	if not serial then
		lastSerial += 1
		serial = lastSerial
	end
	if young.size >= GENERATION_SIZE then
		young, old = newGeneration(), young
	end
	young.serials[instance] = serial
	young.instances[serial] = instance
	young.size += 1
	return serial
end

function Handles.of(instance: Instance): string
	return `@mcp:{LOAD}-{Handles.serial(instance)}`
end

function Handles.find(handle: string): Instance?
	local load, digits = string.match(handle, "^@mcp:(%x+)%-(%d+)$")
	local serial = if load == LOAD then tonumber(digits or "") else nil
	return if serial then young.instances[serial] or old.instances[serial] else nil
end

return Handles
