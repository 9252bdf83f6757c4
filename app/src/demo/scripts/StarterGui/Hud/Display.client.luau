--!strict
-- Shows the player's coins, and lets them start over.

local ReplicatedStorage = game:GetService("ReplicatedStorage")

local Rules = require(ReplicatedStorage:WaitForChild("Rules"))

local remotes = ReplicatedStorage:WaitForChild("Remotes")
local scoreChanged = remotes:WaitForChild("ScoreChanged") :: RemoteEvent
local restart = remotes:WaitForChild("Restart") :: RemoteEvent

local panel = script.Parent:WaitForChild("Panel")
local score = panel:WaitForChild("Score") :: TextLabel
local restartButton = panel:WaitForChild("Restart") :: TextButton

local function show(coins: number)
	score.Text = if Rules.hasWon(coins) then "You win!" else `Coins: {coins} / {Rules.coinsToWin}`
end

show(0)
scoreChanged.OnClientEvent:Connect(show)
restartButton.Activated:Connect(function()
	restart:FireServer()
end)
