--!strict
-- The player's Mouse, and the ClickDetectors that it points at.
local Camera = require("./Camera")
local Members = require("../Members")
local Native = require("../Native")
local Network = require("../game/Network")

local REACH_STUDS = 10000
local EVENTS: { [string]: string } = {
	MouseButton1Begin = "Button1Down",
	MouseButton1End = "Button1Up",
	MouseButton2Begin = "Button2Down",
	MouseButton2End = "Button2Up",
	MouseMovementChange = "Move",
}
local CLICKS: { [string]: string } = { MouseButton1Begin = "MouseClick", MouseButton2Begin = "RightMouseClick" }

local mouse: Mouse = Native.create("PlayerMouse")
local hovered: ClickDetector? = nil
local point: Vector2? = nil

local Mouse = {}

local function camera(): Camera
	return workspace.CurrentCamera :: Camera
end

-- From the very top of the screen. It starts in the middle.
function Mouse.location(): Vector2
	return point or camera().ViewportSize / 2
end

function Mouse.moveTo(location: Vector2)
	point = location
end

function Mouse.position(): Vector2
	return Mouse.location() - Native.service("GuiService"):GetGuiInset()
end

local function unitRay(): Ray
	return Camera.rayThrough(camera(), Mouse.location())
end

local function pick(): RaycastResult?
	local ray, filter, player = unitRay(), RaycastParams.new(), Native.localPlayer()
	for _, ignored in { player and player.Character, mouse.TargetFilter } :: { any } do
		filter:AddToFilter(ignored)
	end
	return workspace:Raycast(ray.Origin, ray.Direction * REACH_STUDS, filter)
end

Mouse.pick = pick

local PROPERTIES: { [string]: () -> any } = {
	UnitRay = unitRay,
	Hit = function()
		local ray, found = unitRay(), pick()
		return CFrame.lookAlong(
			if found then found.Position else ray.Origin + ray.Direction * REACH_STUDS,
			ray.Direction
		)
	end,
	Target = function()
		local found = pick()
		return found and found.Instance
	end,
	Origin = function()
		return CFrame.lookAlong(unitRay().Origin, unitRay().Direction)
	end,
	X = function()
		return Mouse.position().X // 1
	end,
	Y = function()
		return Mouse.position().Y // 1
	end,
	ViewSizeX = function()
		return camera().ViewportSize.X
	end,
	ViewSizeY = function()
		return camera().ViewportSize.Y - Native.service("GuiService"):GetGuiInset().Y
	end,
}
PROPERTIES.hit, PROPERTIES.target = PROPERTIES.Hit, PROPERTIES.Target

for name, get in PROPERTIES do
	Members.property(`Mouse.{name}`, { get = get :: any })
end
Members.references("Mouse", "TargetFilter")
Members.defaults("Mouse", { Icon = "" })
for _, event in EVENTS do
	Members.event(`Mouse.{event}()`)
end
Members.event("Mouse.WheelBackward()", "Mouse.WheelForward()", "Mouse.KeyDown(key: string)", "Mouse.KeyUp(key: string)")
Members.quiet("Mouse", "Idle")
Members.gameMethod("Player:GetMouse() -> Mouse", function(self: Player)
	return if self == Native.localPlayer() then mouse else nil
end)

-- That of the part under the mouse or of its nearest ancestor, if the character is close enough.
local function detectorUnder(player: Player): ClickDetector?
	local found = pick()
	local holder: Instance? = found and found.Instance
	while holder and not holder:FindFirstChildWhichIsA("ClickDetector") do
		holder = holder.Parent
	end
	local detector = holder and holder:FindFirstChildWhichIsA("ClickDetector") :: ClickDetector
	local isClose = found
		and detector
		and player.Character
		and player:DistanceFromCharacter(found.Position) <= detector.MaxActivationDistance
	return if isClose then detector else nil
end

local function tell(player: Player, detector: ClickDetector?, event: string?)
	if detector and event then
		Native.fire(detector, event, player)
		Network.toServer("click", detector, event)
	end
end

Network.onServer("click", function(player: Player, detector: Instance?, event: string)
	if detector then
		Native.fire(detector, event, player)
	end
end)

-- For input that no GUI or action has taken.
function Mouse.handle(player: Player, input: InputObject)
	local kind, isBegin = input.UserInputType, input.UserInputState == Enum.UserInputState.Begin
	if kind == Enum.UserInputType.Keyboard then
		Native.fire(mouse, if isBegin then "KeyDown" else "KeyUp", string.char(input.KeyCode.Value % 256))
		return
	elseif kind == Enum.UserInputType.MouseWheel then
		Native.fire(mouse, if input.Position.Z > 0 then "WheelForward" else "WheelBackward")
		return
	end
	local gesture, before = kind.Name .. input.UserInputState.Name, hovered
	hovered = detectorUnder(player)
	if hovered ~= before then
		tell(player, before, "MouseHoverLeave")
		tell(player, hovered, "MouseHoverEnter")
	end
	tell(player, hovered, CLICKS[gesture])
	Native.fire(mouse, EVENTS[gesture] or "")
end

Members.event(
	"ClickDetector.MouseClick(playerWhoClicked: Player)",
	"ClickDetector.RightMouseClick(playerWhoClicked: Player)",
	"ClickDetector.MouseHoverEnter(playerWhoHovered: Player)",
	"ClickDetector.MouseHoverLeave(playerWhoHovered: Player)"
)

return Mouse
