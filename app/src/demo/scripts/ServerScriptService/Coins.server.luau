--!strict
-- A part tagged Coin pays its Value attribute to whoever touches it, then hides for a while.

local CollectionService = game:GetService("CollectionService")
local Players = game:GetService("Players")
local ReplicatedStorage = game:GetService("ReplicatedStorage")

local Rules = require(ReplicatedStorage:WaitForChild("Rules"))
local Scores = require(script.Parent.Scores)

local function watch(coin: BasePart)
	local taken = false
	coin.Touched:Connect(function(limb: BasePart)
		local character = limb:FindFirstAncestorOfClass("Model")
		local player = if character then Players:GetPlayerFromCharacter(character) else nil
		if taken or not player then
			return
		end
		taken = true
		coin.Transparency = 1
		Scores.set(player, Scores.get(player) + (coin:GetAttribute("Value") or 1))

		task.wait(Rules.coinRespawnSeconds)
		coin.Transparency = 0
		taken = false
	end)
end

for _, coin in CollectionService:GetTagged("Coin") do
	if coin:IsA("BasePart") then
		watch(coin)
	end
end
