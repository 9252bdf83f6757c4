--!strict
-- Gives an instance a serial number. It orders siblings that share a name, which the engine
-- lists in no stable order, and it makes the handle that stands in for a path.

local HttpService = game:GetService("HttpService")

-- Luau cannot yield while it regrows or collects a table, so each generation is small.
local GENERATION_SIZE = 32_000
local YOUNG_GENERATIONS = 16

-- Names this load of the plugin, so that a handle from another place or an earlier load fits nothing.
local LOAD = string.lower(string.sub(HttpService:GenerateGUID(false), 1, 6))

type Generation = { serials: { [Instance]: number }, instances: { [number]: Instance }, size: number }

local function newGeneration(): Generation
	return { serials = {}, instances = {}, size = 0 }
end

-- Newest first. The references must be strong: Luau may collect the wrapper of an instance that lives
-- on. So they are bounded: one that is used when it has grown old moves to the front, and the oldest go.
local generations = { newGeneration() }
local lastSerial = 0

local function keep(instance: Instance, serial: number): number
	if generations[1].size >= GENERATION_SIZE then
		table.insert(generations, 1, newGeneration())
		if #generations > 2 * YOUNG_GENERATIONS + 1 then
			table.remove(generations)
		end
	end
	local newest = generations[1]
	newest.serials[instance] = serial
	newest.instances[serial] = instance
	newest.size += 1
	return serial
end

local Handles = { load = LOAD, prefix = `@mcp:{LOAD}-` }

function Handles.serial(instance: Instance): number
	for age, generation in generations do
		local serial = generation.serials[instance]
		if serial then
			return if age <= YOUNG_GENERATIONS then serial else keep(instance, serial)
		end
	end
	lastSerial += 1
	return keep(instance, lastSerial)
end

function Handles.of(instance: Instance): string
	return `{Handles.prefix}{Handles.serial(instance)}`
end

function Handles.find(handle: string): Instance?
	local load, digits = string.match(handle, "^@mcp:(%x+)%-(%d+)$")
	local serial = if load == LOAD then tonumber(digits or "") else nil
	for _, generation in generations do
		if serial and generation.instances[serial] then
			return generation.instances[serial]
		end
	end
	return nil
end

return Handles
