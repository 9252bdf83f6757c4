--!strict
-- A part tagged Hazard takes its Damage attribute from whoever touches it.

local CollectionService = game:GetService("CollectionService")
local ReplicatedStorage = game:GetService("ReplicatedStorage")

local Rules = require(ReplicatedStorage:WaitForChild("Rules"))

local recovering: { [Humanoid]: boolean } = {}

local function hurt(limb: BasePart, damage: number)
	local character = limb:FindFirstAncestorOfClass("Model")
	local humanoid = if character then character:FindFirstChildOfClass("Humanoid") else nil
	if not humanoid or recovering[humanoid] then
		return
	end
	recovering[humanoid] = true
	humanoid:TakeDamage(damage)
	task.wait(Rules.hazardCooldownSeconds)
	recovering[humanoid] = nil
end

for _, hazard in CollectionService:GetTagged("Hazard") do
	if hazard:IsA("BasePart") then
		hazard.Touched:Connect(function(limb: BasePart)
			hurt(limb, hazard:GetAttribute("Damage") or 10)
		end)
	end
end
