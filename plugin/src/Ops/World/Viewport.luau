--!strict
-- The selection, the open script, the camera and rays.

local Failure = require(script.Parent.Parent.Parent.Failure)
local OptionalService = require(script.Parent.Parent.Parent.Place.OptionalService)
local Protocol = require(script.Parent.Parent.Parent.Protocol)
local Resolve = require(script.Parent.Parent.Parent.Place.Resolve)
local Shapes = require(script.Parent.Parent.Parent.Place.Shapes)
local Space = require(script.Parent.Space)
local View = require(script.Parent.Parent.Parent.Place.View)

local ScriptEditorService: ScriptEditorService = OptionalService("ScriptEditorService")
local Selection: Selection = OptionalService("Selection")

local Viewport = {}

function Viewport.select(params: Protocol.Select): Protocol.Selected
	local view = View.new()
	local instances = Resolve.allForWrite(view, params.paths)
	if params.mode == "add" then
		Selection:Add(instances)
	elseif params.mode == "remove" then
		Selection:Remove(instances)
	else
		Selection:Set(instances)
	end
	local selected, listed = Selection:Get(), {}
	for index = 1, math.min(#selected, params.maxListed) do
		listed[index] = { path = View.path(view, selected[index]), className = selected[index].ClassName }
	end
	return { selection = listed, count = #selected }
end

function Viewport.openScript(params: Protocol.OpenScriptTab)
	local instance = Resolve.forRead(View.new(), params.path) :: LuaSourceContainer
	local start = { Line = params.line, Character = 1 }
	ScriptEditorService:OpenScriptDocumentAsync(instance, { HighlightRange = { Start = start, End = start } })
end

function Viewport.raycast(params: Protocol.Raycast): Protocol.RayHit?
	local view = View.new()
	local filter = RaycastParams.new()
	filter.FilterType = Enum.RaycastFilterType.Exclude
	filter.FilterDescendantsInstances = Resolve.allForWrite(view, params.ignore)
	local hit = workspace:Raycast(Space.vector(params.origin), Space.vector(params.reach), filter)
	return hit
		and {
			path = View.path(view, hit.Instance),
			className = hit.Instance.ClassName,
			position = Space.numbers(hit.Position),
			normal = Space.numbers(hit.Normal),
			distance = hit.Distance,
			material = hit.Material.Name,
		}
end

function Viewport.bounds(params: Protocol.MeasureBounds): Protocol.Bounds
	local view = View.new()
	local instance = Resolve.forRead(view, params.path)
	local path = View.path(view, instance)
	if instance:IsA("Attachment") then
		return { path = path, centre = Space.numbers(instance.WorldPosition) }
	end
	local centre, size = Space.bounds({ instance }, path)
	return { path = path, centre = Space.numbers(centre), size = Space.numbers(size) }
end

-- Sets what is given, and says where the camera is.
function Viewport.camera(params: Protocol.SetCamera): Protocol.CameraState
	local camera = workspace.CurrentCamera
	if not camera then
		return Failure.raise.NO_CAMERA("Workspace has no current camera.")
	end
	if params.pose then
		-- The editor's camera turns back towards Focus unless that is set too.
		camera.CFrame = Space.frame(params.pose.frame)
		camera.Focus = CFrame.new(Space.vector(params.pose.focus))
	end
	if params.fieldOfView then
		camera.FieldOfView = params.fieldOfView
	end
	return {
		pose = { frame = Shapes.CFrame.split(camera.CFrame), focus = Space.numbers(camera.Focus.Position) },
		fieldOfView = camera.FieldOfView,
	}
end

return Viewport
