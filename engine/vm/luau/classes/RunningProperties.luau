--!strict
-- Properties that no file holds and that a running game has: older names, and what follows from others.
local Members = require("../Members")
local Native = require("../Native")

if Native.role == "Edit" then
	return nil
end

local function reads(name: string, get: (any) -> any)
	Members.property(name, { get = get })
end

for name, parts in
	{ Torso = { "HumanoidRootPart", "Torso" }, LeftLeg = { "Left Leg" }, RightLeg = { "Right Leg" } } :: { [string]: { string } }
do
	reads(`Humanoid.{name}`, function(self: Humanoid)
		local model = self.Parent
		return model and (model:FindFirstChild(parts[1]) or parts[2] and model:FindFirstChild(parts[2]))
	end)
end
reads("Humanoid.RootPart", function(self: Humanoid)
	return (self :: any).Torso
end)

-- A mesh weighs as much as its hulls.
reads("TriangleMeshPart.Mass", function(self: BasePart)
	return (Native.respond(self, Vector3.zero, true))
end)
reads("BasePart.AssemblyMass", function(self: BasePart)
	return if self:IsGrounded() then math.huge else (Native.respond(self.AssemblyRootPart or self, Vector3.zero))
end)
reads("BasePart.AssemblyCenterOfMass", function(self: BasePart)
	local root = self.AssemblyRootPart or self
	return (select(3, Native.respond(root, Vector3.zero, root.Anchored)))
end)

Members.property("Motor6D.Transform", {
	set = function(self: Motor6D, transform: CFrame)
		Native.set(self, "Transform", transform)
		Native.followJoint(self)
	end,
})

for _, class in { "TextButton", "TextLabel" } do
	reads(`{class}.LocalizedText`, function(self: TextLabel)
		return self.Text
	end)
end
for _, class in { "ImageButton", "ImageLabel" } do
	reads(`{class}.IsLoaded`, function()
		Native.noteGap("Loading an image, which counts as loaded")
		return true
	end)
end

Members.defaults("DataModel", { VIPServerId = "", VIPServerOwnerId = 0 })
-- The reference says that these no longer do anything.
Members.defaults("Lighting", { ShadowColor = Color3.new(0.7, 0.7, 0.72) })
Members.defaults("ParticleEmitter", { VelocitySpread = 0 })
Members.defaults("Player", { CanLoadCharacterAppearance = true })

return nil
