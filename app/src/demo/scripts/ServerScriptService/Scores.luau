--!strict
-- Each player's coins, kept in the leaderboard and sent to their HUD.

local ReplicatedStorage = game:GetService("ReplicatedStorage")

local scoreChanged = ReplicatedStorage:WaitForChild("Remotes"):WaitForChild("ScoreChanged") :: RemoteEvent

local Scores = {}

local counters: { [Player]: IntValue } = {}

function Scores.track(player: Player)
	local leaderstats = Instance.new("Folder")
	leaderstats.Name = "leaderstats"

	local counter = Instance.new("IntValue")
	counter.Name = "Coins"
	counter.Parent = leaderstats

	counters[player] = counter
	leaderstats.Parent = player
end

function Scores.forget(player: Player)
	counters[player] = nil
end

function Scores.get(player: Player): number
	local counter = counters[player]
	return if counter then counter.Value else 0
end

function Scores.set(player: Player, coins: number)
	local counter = counters[player]
	if counter then
		counter.Value = coins
		scoreChanged:FireClient(player, coins)
	end
end

return Scores
