--!strict
-- What an editor leaves for its later playtests. All Studio windows share the plugin's settings,
-- so it is kept by place.

local HttpService = game:GetService("HttpService")

local Text = require(script.Parent.Parent.Parent.Place.Text)

local store: Plugin? = nil

local Memory = {}

function Memory.start(plugin: Plugin)
	store = plugin
end

function Memory.get(name: string): any
	local stored = (store :: Plugin):GetSetting(`{name}_{game.PlaceId}`)
	return if type(stored) == "string" then HttpService:JSONDecode(Text.decode({ v = stored }))[1] else nil
end

-- As hex, because settings turn arrays into maps and can be corrupted by a backslash.
function Memory.set(name: string, value: any)
	(store :: Plugin):SetSetting(`{name}_{game.PlaceId}`, Text.hex(HttpService:JSONEncode({ value })))
end

return Memory
