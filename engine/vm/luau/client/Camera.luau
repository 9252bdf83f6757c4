--!strict
-- A camera's projections, and the default camera that follows a player's character.
local Members = require("../Members")
local Native = require("../Native")
local RunService = require("../services/RunService")

local method = Members.method

-- As recorded.
local PITCH, FOCUS_STUDS, START_ZOOM = math.rad(-15), 1.5, 12.5
local ZOOM_IN, ZOOM_OUT = 7.67 / 12.5, 19.75 / 12.5
local RADIANS_PER_PIXEL = math.rad(0.5)
local MAX_PITCH = math.rad(80)
local WALL_STUDS = 0.5

local zoom = START_ZOOM
-- Nil until a character has given the camera its first direction.
local turn: Vector2? = nil

local Camera = {}

local function inset(): Vector2
	return (Native.service("GuiService"):GetGuiInset())
end

-- How many pixels a stud takes, one stud from the camera.
local function focalLength(camera: Camera): number
	return camera.ViewportSize.Y / 2 / math.tan(math.rad(camera.FieldOfView) / 2)
end

local function project(camera: Camera, point: Vector3, origin: Vector2): (Vector3, boolean)
	local seen, size = camera.CFrame:PointToObjectSpace(point), camera.ViewportSize
	local at = size / 2 + Vector2.new(seen.X, -seen.Y) * focalLength(camera) / -seen.Z
	return Vector3.new(at.X - origin.X, at.Y - origin.Y, -seen.Z), seen.Z < 0 and at == at:Max(Vector2.zero):Min(size)
end

function Camera.rayThrough(camera: Camera, point: Vector2, depth: number?): Ray
	local offset = (point - camera.ViewportSize / 2) / focalLength(camera)
	local direction = camera.CFrame:VectorToWorldSpace(Vector3.new(offset.X, -offset.Y, -1))
	return Ray.new(camera.CFrame.Position + direction * (depth or 0), direction.Unit)
end

method("Camera:WorldToViewportPoint(worldPoint: Vector3) -> Tuple", function(self: Camera, point: Vector3)
	return project(self, point, Vector2.zero)
end)
method("Camera:WorldToScreenPoint(worldPoint: Vector3) -> Tuple", function(self: Camera, point: Vector3)
	return project(self, point, inset())
end)
method(
	"Camera:ViewportPointToRay(x: float, y: float, depth: float?) -> Ray",
	function(self: Camera, x: number, y: number, depth: number?)
		return Camera.rayThrough(self, Vector2.new(x, y), depth)
	end
)
method(
	"Camera:ScreenPointToRay(x: float, y: float, depth: float?) -> Ray",
	function(self: Camera, x: number, y: number, depth: number?)
		return Camera.rayThrough(self, Vector2.new(x, y) + inset(), depth)
	end
)
method("Camera:GetRenderCFrame() -> CFrame", function(self: Camera)
	return self.CFrame
end)
Members.defaults("Camera", { NearPlaneZ = -0.5 })

local function focusOf(subject: Instance?): (Vector3?, BasePart?)
	if subject and subject:IsA("Humanoid") then
		local root = subject.Parent and subject.Parent:FindFirstChild("HumanoidRootPart") :: BasePart?
		return root and root.CFrame * (Vector3.yAxis * FOCUS_STUDS + subject.CameraOffset), root
	end
	local part = if subject and subject:IsA("BasePart") then subject else nil
	return part and part.Position, part
end

local walls = RaycastParams.new()
walls.RespectCanCollide = true

local hidden: Model? = nil

-- In first person a player sees nothing of their own character but its tool.
local function hideIf(isFirstPerson: boolean, character: Model?)
	local wanted = if isFirstPerson then character else nil
	if character and wanted ~= hidden then
		for _, part in character:GetDescendants() do
			if part:IsA("BasePart") and not part:FindFirstAncestorOfClass("Tool") then
				part.LocalTransparencyModifier = if isFirstPerson then 1 else 0
			end
		end
	end
	hidden = wanted
end

local function follow(player: Player)
	local camera = workspace.CurrentCamera :: Camera
	local focus, part = focusOf(camera.CameraSubject)
	if not (focus and part) or camera.CameraType == Enum.CameraType.Scriptable then
		return
	end
	-- A script may have turned it since the last frame.
	local pitch, yaw = (if turn then camera.CFrame else part.CFrame):ToOrientation()
	local change = turn or Vector2.new(0, PITCH - pitch)
	local look = CFrame.fromOrientation(math.clamp(pitch + change.Y, -MAX_PITCH, MAX_PITCH), yaw + change.X, 0)
	turn = Vector2.zero
	zoom = math.clamp(
		zoom,
		player.CameraMinZoomDistance,
		math.max(player.CameraMaxZoomDistance, player.CameraMinZoomDistance)
	)
	local isFirstPerson = player.CameraMode == Enum.CameraMode.LockFirstPerson or zoom < 1
	local back = if isFirstPerson then Vector3.zero else -look.LookVector * zoom
	local wall = if isFirstPerson then nil else workspace:Raycast(focus, back, walls)
	if wall and wall.Instance.Transparency < 0.25 then
		back = back.Unit * math.max(wall.Distance - WALL_STUDS, WALL_STUDS)
	end
	hideIf(back.Magnitude < 1, player.Character)
	camera.CFrame, camera.Focus = look + (focus + back), CFrame.new(focus)
end

function Camera.start(player: Player)
	local function adopt()
		local character, camera = player.Character, workspace.CurrentCamera :: Camera
		local humanoid = character and character:FindFirstChildOfClass("Humanoid")
		if character and humanoid then
			camera.CameraSubject, walls.FilterDescendantsInstances, turn = humanoid, { character }, nil
		end
	end
	(workspace.CurrentCamera :: Camera).CameraType = Enum.CameraType.Custom
	adopt()
	Native.watch("Player", "Character", function(changed: Player)
		if changed == player then
			adopt()
		end
	end)
	RunService.bindToRenderStep("cameraRenderUpdate", Enum.RenderPriority.Camera.Value, function()
		follow(player)
	end)
end

function Camera.drag(pixels: Vector2)
	turn = turn and turn - pixels * RADIANS_PER_PIXEL
end

function Camera.zoomBy(notches: number)
	zoom *= (if notches > 0 then ZOOM_IN else ZOOM_OUT) ^ math.abs(notches)
end

return Camera
