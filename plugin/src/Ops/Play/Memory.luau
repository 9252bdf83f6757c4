--!strict
-- What an editor leaves for its later playtests. All Studio windows share the plugin's settings,
-- so it is kept by place.

local store: Plugin? = nil

local Memory = {}

function Memory.start(plugin: Plugin)
	store = plugin
end

function Memory.get(name: string): any
	return (store :: Plugin):GetSetting(`{name}_{game.PlaceId}`)
end

function Memory.set(name: string, value: any)
	(store :: Plugin):SetSetting(`{name}_{game.PlaceId}`, value)
end

return Memory
