-- Cuts the plugin's link at each stage of a command, by chance.

local random = Random.new(host.seed)
local socket = nil

host.faults = { rate = 0, fired = {} }

local function strikes(stage)
	if random:NextNumber() >= host.faults.rate then
		return false
	end
	host.faults.fired[stage] = (host.faults.fired[stage] or 0) + 1
	return true
end

local function cut(stage)
	if socket and socket.ConnectionState == Enum.WebStreamClientState.Open and strikes(stage) then
		socket:Close()
		return true
	end
	return false
end

host.override("HttpService.JSONDecode", function(original, self, text)
	local frame = original(self, text)
	if type(frame) == "table" and frame.type == "command" and cut("command lost") then
		error("lost on the way", 0)
	end
	return frame
end)

for member, stage in
	{
		["ScriptEditorService.UpdateSourceAsync"] = "while writing text",
		["ChangeHistoryService.FinishRecording"] = "while committing",
	}
do
	host.override(member, function(original, ...)
		cut(stage)
		return original(...)
	end)
end

host.override("WebStreamClient.Send", function(original, self, frame)
	socket = self
	local isReply = string.find(frame, '"type":"reply"', 1, true) ~= nil
	if isReply and cut("reply lost") then
		return
	end
	original(self, frame)
	if isReply then
		cut("after the reply")
	end
end)

host.override("HttpService.RequestAsync", function(original, ...)
	if strikes("request lost") then
		error("HttpError: ConnectFail", 0)
	end
	local response = original(...)
	if strikes("response lost") then
		error("HttpError: NetFail", 0)
	end
	return response
end)
