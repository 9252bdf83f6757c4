--!strict
-- Gives each player a score, and starts them over when they ask.

local Players = game:GetService("Players")
local ReplicatedStorage = game:GetService("ReplicatedStorage")

local Scores = require(script.Parent.Scores)

local restart = ReplicatedStorage:WaitForChild("Remotes"):WaitForChild("Restart") :: RemoteEvent

for _, player in Players:GetPlayers() do
	Scores.track(player)
end
Players.PlayerAdded:Connect(Scores.track)
Players.PlayerRemoving:Connect(function(player: Player)
	Scores.forget(player)
end)

restart.OnServerEvent:Connect(function(player: Player)
	print(`{player.Name} started over with {Scores.get(player)} coins`)
	Scores.set(player, 0)
end)
