--!strict
-- What Roblox's default scripts do for a player: the keys that walk and jump, the tool slots and the camera.
local Camera = require("./Camera")
local Humanoids = require("../game/Humanoids")
local Native = require("../Native")
local Network = require("../game/Network")
local Rigs = require("../game/Rigs")
local RunService = require("../services/RunService")
local Tools = require("../game/Tools")

local WAYS: { [string]: Vector3 } = {
	W = -Vector3.zAxis,
	Up = -Vector3.zAxis,
	S = Vector3.zAxis,
	Down = Vector3.zAxis,
	A = -Vector3.xAxis,
	D = Vector3.xAxis,
}

-- In a frame, an arrow key turns the camera as far as a drag of this length. It is not recorded.
local ARROW_PIXELS = 4

-- The part of Roblox's PlayerModule that games use. Its attributes carry the state to and from the engine.
local PLAYER_MODULE = [[
local controls = {}
function controls:Enable(enabled)
	script:SetAttribute("Disabled", enabled == false)
end
function controls:Disable()
	self:Enable(false)
end
function controls:GetMoveVector()
	return script:GetAttribute("MoveVector") or Vector3.zero
end

local module = { controls = controls }
function module:GetControls()
	return controls
end
return module
]]

local held: { [string]: boolean } = {}
-- In the order in which they came.
local slots: { Tool } = {}
local module: Instance? = nil
local wasMoving = false

local Controls = {}

local function humanoidOf(player: Player): Humanoid?
	return player.Character and player.Character:FindFirstChildOfClass("Humanoid")
end

local function steer(player: Player)
	local humanoid, way = if next(held) or wasMoving then humanoidOf(player) else nil, Vector3.zero
	local own = module
	if not humanoid or not own then
		return
	end
	local isEnabled = not own:GetAttribute("Disabled")
	for key, direction in WAYS do
		way += if held[key] and isEnabled then direction else Vector3.zero
	end
	Camera.drag(Vector2.xAxis * ARROW_PIXELS * ((if held.Right then 1 else 0) - (if held.Left then 1 else 0)))
	own:SetAttribute("MoveVector", way)
	wasMoving = way ~= Vector3.zero
	Humanoids.move(humanoid, way, true)
	if held.Space and isEnabled then
		humanoid.Jump = true
		Native.fire(Native.service("UserInputService"), "JumpRequest")
	end
end

local function toggleSlot(player: Player, humanoid: Humanoid, number: number)
	local tool = slots[number]
	if not (tool and Native.service("StarterGui"):GetCoreGuiEnabled(Enum.CoreGuiType.Backpack)) then
		return
	elseif tool.Parent == player.Character then
		humanoid:UnequipTools()
	else
		humanoid:EquipTool(tool)
	end
end

local function use(player: Player, humanoid: Humanoid, input: InputObject)
	local tool = (player.Character :: Model):FindFirstChildOfClass("Tool")
	local isBegin, digit =
		input.UserInputState == Enum.UserInputState.Begin, input.KeyCode.Value - Enum.KeyCode.Zero.Value
	if tool and input.UserInputType == Enum.UserInputType.MouseButton1 and not tool.ManualActivationOnly then
		Tools.use(tool, if isBegin then "Activated" else "Deactivated")
	elseif tool and isBegin and input.KeyCode == Enum.KeyCode.Backspace then
		Network.toServer("dropTool", tool)
	elseif isBegin and digit >= 0 and digit <= 9 then
		toggleSlot(player, humanoid, if digit == 0 then 10 else digit)
	end
end

-- For input that nothing else has taken, and for every release.
function Controls.handle(player: Player, input: InputObject)
	local kind, humanoid = input.UserInputType, humanoidOf(player)
	local name = if kind == Enum.UserInputType.Keyboard then input.KeyCode.Name else kind.Name
	local isLocked = Native.service("UserInputService").MouseBehavior ~= Enum.MouseBehavior.Default
	if kind == Enum.UserInputType.MouseWheel then
		Camera.zoomBy(input.Position.Z)
	elseif kind ~= Enum.UserInputType.MouseMovement then
		held[name] = input.UserInputState == Enum.UserInputState.Begin or nil :: any
	elseif held.MouseButton2 or isLocked or player.CameraMode == Enum.CameraMode.LockFirstPerson then
		Camera.drag(Vector2.new(input.Delta.X, input.Delta.Y))
	end
	if humanoid and humanoid.Health > 0 then
		use(player, humanoid, input)
	end
end

local function sortTool(player: Player, tool: Tool)
	local position = table.find(slots, tool)
	local isOwn = tool.Parent ~= nil
		and (tool.Parent == player.Character or tool.Parent == player:FindFirstChildOfClass("Backpack"))
	if position and not isOwn then
		table.remove(slots, position)
	elseif isOwn and not position then
		table.insert(slots, tool)
	end
end

-- A script of the place that has the name of one of Roblox's takes its place.
function Controls.start()
	local player = assert(Native.localPlayer(), "a client has a player")
	local scripts = player:FindFirstChildOfClass("PlayerScripts") :: PlayerScripts
	for _, original in Native.service("StarterPlayer").StarterPlayerScripts:GetChildren() do
		local copy = original:Clone()
		if copy then
			copy.Parent = scripts
		end
	end
	Native.watch("Tool", "Ancestry", function(tool: Tool)
		sortTool(player, tool)
	end)
	if scripts:FindFirstChild("PlayerModule") then
		if not scripts:FindFirstChild("PlayerScriptsLoader") then
			local loader = Rigs.child("LocalScript", "PlayerScriptsLoader", nil)
			Native.set(loader, "Source", "require(script.Parent.PlayerModule)")
			loader.Parent = scripts
		end
		return
	end
	local own = Rigs.child("ModuleScript", "PlayerModule", scripts)
	Native.set(own, "Source", PLAYER_MODULE)
	Native.set(
		Rigs.child("ModuleScript", "ControlModule", own),
		"Source",
		"return require(script.Parent):GetControls()"
	)
	if not scripts:FindFirstChild("CameraScript") then
		Camera.start(player)
	end
	if not scripts:FindFirstChild("ControlScript") then
		module = own
		RunService.bindToRenderStep("ControlScriptRenderstep", Enum.RenderPriority.Input.Value, function()
			steer(player)
		end)
	end
end

return Controls
