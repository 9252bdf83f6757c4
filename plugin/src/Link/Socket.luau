--!strict
-- The WebSocket transport. The engine's error text may repeat the request, so it is never shown.

local HttpService = game:GetService("HttpService")

local Channel = require(script.Parent.Channel)

local Socket = {}

function Socket.open(port: number): Channel.Channel
	local channel = Channel.new("websocket")
	-- Fails on a Studio that has no WebSockets, and when all of its streams are in use.
	local created, client = pcall(function()
		return HttpService:CreateWebStreamClient(Enum.WebStreamClientType.WebSocket, {
			Url = `ws://127.0.0.1:{port}/bridge/socket`,
		})
	end)
	if not created then
		channel.close()
		return channel
	end

	local untilOpened: { string }? = {}
	channel.send = function(frame: string)
		if untilOpened then
			table.insert(untilOpened, frame)
		elseif not pcall(client.Send, client, frame) then
			channel.close()
		end
	end

	local connections = {
		client.Opened:Connect(function()
			local frames: { string } = untilOpened or {}
			untilOpened = nil
			for _, frame in frames do
				channel.send(frame)
			end
		end),
		client.MessageReceived:Connect(channel.deliver),
		client.Error:Connect(function()
			channel.close()
		end),
		client.Closed:Connect(channel.close),
	}
	channel.release = function()
		for _, connection in connections do
			connection:Disconnect()
		end
		pcall(client.Close, client)
	end
	return channel
end

return Socket
