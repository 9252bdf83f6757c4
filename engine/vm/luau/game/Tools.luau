--!strict
-- Tools: holding, using, dropping and picking up.
local Members = require("../Members")
local Native = require("../Native")
local Network = require("./Network")
local Players = require("./Players")
local Rigs = require("./Rigs")

type Hold = { character: Instance, grip: Weld?, isEquipped: boolean, watch: RBXScriptConnection }

local method = Members.gameMethod

local R6_GRIP = CFrame.new(0, -1, 0) * CFrame.Angles(-math.pi / 2, 0, 0)
local DROP_STUDS = 6
-- As recorded, of the arm that holds a tool.
local RAISED = CFrame.Angles(math.rad(89), 0, 0)

local holds: { [Tool]: Hold } = {}
local pickups: { [Tool]: RBXScriptConnection } = {}

local Tools = {}

local function handleOf(tool: Tool): BasePart?
	local handle = tool:FindFirstChild("Handle")
	return if handle and handle:IsA("BasePart") then handle else nil
end

local function unequipAll(character: Instance, except: Tool?)
	local player = Players.ofCharacter(character)
	for _, tool in character:GetChildren() do
		if tool:IsA("Tool") and tool ~= except then
			tool.Parent = player and player:FindFirstChildOfClass("Backpack")
		end
	end
end

local function grip(tool: Tool, character: Instance): Weld?
	local hand: any = character:FindFirstChild("RightHand") or character:FindFirstChild("Right Arm")
	local handle = handleOf(tool)
	if not (hand and handle and tool.RequiresHandle) or Native.isReplica(tool) then
		return nil
	end
	local attachment = if hand.Name == "RightHand" then hand:FindFirstChild("RightGripAttachment") else nil
	local weld: Weld = Rigs.child("Weld", "RightGrip", nil)
	weld.C0, weld.C1 = if attachment then attachment.CFrame else R6_GRIP, tool.Grip
	handle.CFrame, handle.CanCollide = hand.CFrame * weld.C0 * weld.C1:Inverse(), false
	weld.Part0, weld.Part1, weld.Parent = hand, handle, hand
	return weld
end

-- Roblox's Animate script does this for a player. The arm's parts then follow from that player's own client.
local function poseArm(character: Instance)
	local player, tool = Players.ofCharacter(character), character:FindFirstChildOfClass("Tool")
	local shoulder = character:FindFirstChild("RightShoulder", true) or character:FindFirstChild("Right Shoulder", true)
	if player and shoulder and shoulder:IsA("Motor6D") then
		Native.set(shoulder, "Transform", if tool and handleOf(tool) then RAISED else CFrame.identity)
		if player == Native.localPlayer() then
			Native.followJoint(shoulder)
		end
	end
end

local function letGo(tool: Tool)
	local hold = holds[tool]
	if hold and tool.Parent ~= hold.character then
		holds[tool] = nil
		hold.watch:Disconnect()
		if hold.grip then
			hold.grip:Destroy()
		end
		poseArm(hold.character)
		if hold.isEquipped then
			Native.fire(tool, "Unequipped")
		end
	end
end

local function takeHold(tool: Tool, character: Instance)
	if not Native.isReplica(tool) then
		unequipAll(character, tool)
	end
	local isEquipped = not tool.RequiresHandle or handleOf(tool) ~= nil
	-- As the newest connection it runs first, so that Unequipped comes before a script's AncestryChanged.
	local watch = tool.AncestryChanged:Connect(function()
		letGo(tool)
	end)
	holds[tool] = { character = character, grip = grip(tool, character), isEquipped = isEquipped, watch = watch }
	poseArm(character)
	if isEquipped then
		local player = Native.localPlayer()
		Native.fire(tool, "Equipped", if player then player:GetMouse() else Native.create("Mouse"))
	end
end

local function offer(tool: Tool, isLying: boolean)
	if pickups[tool] then
		pickups[tool]:Disconnect()
	end
	local handle = if isLying and Native.role == "Server" then handleOf(tool) else nil
	pickups[tool] = handle
		and handle.Touched:Connect(function(part: BasePart)
			local player, humanoid =
				Players.ofCharacter(part.Parent), part.Parent and part.Parent:FindFirstChildOfClass("Humanoid")
			if player and humanoid and humanoid.Health > 0 and pickups[tool] then
				local isBusy = (part.Parent :: Instance):FindFirstChildOfClass("Tool")
				tool.Parent = if isBusy then player:FindFirstChildOfClass("Backpack") else part.Parent
			end
		end) :: any
end

local function isWith(player: Player, holder: Instance?): boolean
	return holder ~= nil and (holder == player.Character or holder.Parent == player and holder:IsA("Backpack"))
end

local function follow(tool: Tool, isRemote: boolean)
	local parent, player = tool.Parent, Native.localPlayer()
	if player and not isRemote and Native.isReplica(tool) and isWith(player, parent) then
		Network.toServer("moveTool", tool, parent)
	end
	letGo(tool)
	local isInWorld = tool:IsDescendantOf(workspace)
	local isHeld = parent ~= nil and isInWorld and parent:FindFirstChildOfClass("Humanoid") ~= nil
	offer(tool, isInWorld and not isHeld)
	if parent and isHeld and not holds[tool] then
		-- A replicated tool arrives before its handle.
		if isRemote and not handleOf(tool) then
			Native.defer(Native.HOST, function()
				if tool.Parent == parent and not holds[tool] then
					takeHold(tool, parent)
				end
			end)
		else
			takeHold(tool, parent)
		end
	end
end

if Native.role ~= "Edit" then
	Native.watch("Tool", "Ancestry", follow)
	-- The server has put the handle where it last saw the hand.
	Native.watch("Weld", "Ancestry", function(weld: Weld, isRemote: boolean)
		if isRemote and weld.Name == "RightGrip" then
			Native.defer(Native.HOST, function()
				Native.followJoint(weld)
			end)
		end
	end)
	Native.watch("Tool", "Grip", function(tool: Tool)
		local weld = holds[tool] and holds[tool].grip
		if weld then
			weld.C1 = tool.Grip
		end
	end)
end

Network.onServer("moveTool", function(player: Player, tool: Tool?, holder: Instance?)
	if tool and isWith(player, tool.Parent) and isWith(player, holder) then
		tool.Parent = holder
	end
end)

Network.onServer("dropTool", function(player: Player, tool: Tool?)
	local character = player.Character
	if tool and character and tool.Parent == character and tool.CanBeDropped then
		tool.Parent = workspace
		local handle = handleOf(tool)
		if handle then
			handle.CFrame, handle.CanCollide = character:GetPivot() * CFrame.new(0, 0, -DROP_STUDS), true
		end
	end
end)

local function fireUse(tool: Tool, event: string)
	Native.fire(tool, event)
	local handle = handleOf(tool)
	if event == "Activated" and handle and Native.isHeard(handle, "Touched") and not Native.isReplica(tool) then
		Native.noteGap("The swing of a tool, which is only held out", tool)
	end
end

Network.onServer("useTool", function(player: Player, tool: Tool?, event: string)
	if tool and tool.Parent == player.Character then
		fireUse(tool, event)
	end
end)

function Tools.use(tool: Tool, event: "Activated" | "Deactivated")
	local hold = holds[tool]
	if not (hold and hold.isEquipped and tool.Enabled) then
		return
	end
	fireUse(tool, event)
	local player = Players.ofCharacter(hold.character)
	if player and Native.role == "Server" then
		Network.toClient(player, "fire", tool, event)
	elseif player then
		Network.toServer("useTool", tool, event)
	end
end

Members.event("Tool.Activated()", "Tool.Deactivated()", "Tool.Equipped(mouse: Mouse)", "Tool.Unequipped()")
method("Tool:Activate()", function(self: Tool)
	Tools.use(self, "Activated")
end)
method("Tool:Deactivate()", function(self: Tool)
	Tools.use(self, "Deactivated")
end)
method("Humanoid:EquipTool(tool: Instance)", function(self: Humanoid, tool: Instance)
	if self.Parent and tool:IsA("Tool") then
		unequipAll(self.Parent, tool)
		tool.Parent = self.Parent
	end
end)
method("Humanoid:UnequipTools()", function(self: Humanoid)
	if self.Parent then
		unequipAll(self.Parent, nil)
	end
end)

return Tools
