--!strict
-- Calls into the engine that may refuse.

local Failure = require(script.Parent.Parent.Parent.Failure)
local Text = require(script.Parent.Parent.Parent.Place.Text)

local Engine = {}

-- What `work` returns. If the engine throws, the command fails with `code` and the engine's words.
function Engine.try(code: string, work: () -> ...any): any
	local ok, result = pcall(work)
	if not ok then
		Failure.raise(code, Text.visible(tostring(result)))
	end
	return result
end

return Engine
