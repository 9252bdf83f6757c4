--!strict
-- A failure that the service can act on: a code, and the facts that it words its message from.

export type Failure = {
	code: string,
	message: string,
	data: { [string]: any }?,
}

local Failure = {}

function Failure.raise(code: string, message: string, data: { [string]: any }?): never
	error({ code = code, message = message, data = data }, 0)
end

-- Turns whatever `pcall` caught into a failure.
function Failure.from(thrown: any): Failure
	if type(thrown) == "table" and type(thrown.code) == "string" then
		return thrown
	end
	return { code = "HANDLER_ERROR", message = tostring(thrown), data = nil }
end

return Failure
