-- The figures are those that were recorded on the real engine for the same arrangements.
local equal, failure = expect.equal, expect.failure

local physics = game:GetService("PhysicsService")
physics:RegisterCollisionGroup("Doors")
physics:RegisterCollisionGroup("Keys")
physics:CollisionGroupSetCollidable("Doors", "Keys", false)

local at = Vector3.new
local AHEAD, DOWN, PANE, CUBE = at(0, 0, 30), at(0, -20, 0), at(4, 4, 0.5), Vector3.one * 2
local DIAMOND = CFrame.Angles(0, math.pi / 4, 0)

local function filled(object, properties)
	for name, value in properties or {} do
		object[name] = value
	end
	return object
end
local function part(name, position, size, properties, class)
	local made = filled(Instance.new(class or "Part"), properties)
	return filled(made, { Name = name, Size = size, Position = position, Parent = workspace })
end
local function round(number)
	return math.round(number * 100) / 100 + 0
end
local function told(hit)
	local normal = hit and `{round(hit.Normal.X)},{round(hit.Normal.Y)},{round(hit.Normal.Z)}`
	return hit and `{hit.Instance} {round(hit.Distance)} {normal}`
end
local function ray(from, direction, properties)
	return told(workspace:Raycast(from, direction, filled(RaycastParams.new(), properties)))
end
local function names(parts)
	local list = {}
	for index, found in parts do
		list[index] = found.Name
	end
	return table.concat(list, " ")
end

-- From no part to some dozens and back, a query finds what a look at each part finds.
local random, cubes = Random.new(1), {}
for step = 1, 1200 do
	local spot, index = random:NextUnitVector() * random:NextNumber(0, 30), random:NextInteger(1, #cubes + 1)
	if not cubes[index] or random:NextNumber() < (if step % 400 < 200 then 0.3 else 0) then
		table.insert(cubes, part(`Cube{step}`, spot, CUBE))
	elseif random:NextNumber() < (if step % 400 < 200 then 0.1 else 0.7) then
		table.remove(cubes, index):Destroy()
	else
		cubes[index].Position = spot
	end
	local wanted = {}
	for _, cube in cubes do
		local apart = (cube.Position - spot):Abs()
		if math.max(apart.X, apart.Y, apart.Z) < 10.998 then
			table.insert(wanted, cube)
		end
	end
	equal(names(workspace:GetPartBoundsInBox(CFrame.new(spot), Vector3.one * 20)), names(wanted))
end
for _, cube in cubes do
	cube:Destroy()
end

local hidden = part("Hidden", at(0, 0, 3), PANE, { CanCollide = false, CanQuery = false })
local mist = part("Mist", at(0, 0, 5), PANE, { CanCollide = false })
local door = part("Door", at(0, 0, 7), PANE, { CollisionGroup = "Doors" })
local wall = part("Wall", at(0, 0, 10), at(10, 10, 1))
local ball = part("Ball", at(10, 0, 0), Vector3.one * 4, { Shape = "Ball" })
local log = part("Log", at(-10, 0, 0), at(6, 3, 3), { Shape = "Cylinder", Material = "Wood" })
part("Ramp", at(0, 0, -10), Vector3.one * 4, nil, "WedgePart")
part("Kite", at(0, 10, 0), at(6, 0.5, 6), { CFrame = DIAMOND })

equal(told(workspace:Raycast(Vector3.zero, AHEAD)), "Mist 4.75 0,0,-1")
equal(ray(Vector3.zero, AHEAD, { RespectCanCollide = true }), "Door 6.75 0,0,-1")
equal(ray(Vector3.zero, AHEAD, { RespectCanCollide = true, CollisionGroup = "Keys" }), "Wall 9.5 0,0,-1")
equal(ray(Vector3.zero, AHEAD, { FilterDescendantsInstances = { mist, door } }), "Wall 9.5 0,0,-1")
equal(ray(Vector3.zero, AHEAD, { FilterType = "Include", FilterDescendantsInstances = { door } }), "Door 6.75 0,0,-1")
equal(ray(Vector3.zero, AHEAD, { IncludeInstances = { door, wall }, ExcludeInstances = { door } }), "Wall 9.5 0,0,-1")
equal(ray(Vector3.zero, AHEAD, { IncludeInstances = {} }), nil)
equal(ray(at(10, 10, 1), DOWN), "Ball 8.27 0,0.87,0.5")
equal(ray(at(-10, 10, 1), DOWN), "Log 8.88 0,0.75,0.67")
equal(ray(at(0, 10, -10), DOWN), "Ramp 10 0,0.71,-0.71")
equal(ray(at(1, 20, 1), DOWN), "Kite 9.75 0,1,0")
equal(ray(at(2.5, 20, 2.5), DOWN), nil)
equal(ray(wall.Position, AHEAD), nil)
equal(ray(Vector3.zero, at(0, 0, 4)), nil)
equal(ray(Vector3.zero, Vector3.zero), nil)
equal(ray(Vector3.one * (0 / 0), AHEAD), nil)
equal(workspace:Raycast(at(-10, 10, 0), DOWN).Material, Enum.Material.Wood)

equal(told(workspace:Blockcast(CFrame.identity, CUBE, AHEAD)), "Mist 3.75 0,0,-1")
equal(told(workspace:Blockcast(mist.CFrame, CUBE, AHEAD)), "Door 0.75 0,0,-1")
equal(
	told(workspace:Blockcast(CFrame.new(10, 10, 0) * CFrame.Angles(0, 0, math.pi / 4), CUBE, DOWN)),
	"Ball 6.59 0,1,0"
)
equal(told(workspace:Blockcast(CFrame.new(0, 10, -10), CUBE, DOWN)), "Ramp 8 0,0.71,-0.71")
equal(told(workspace:Spherecast(at(10, 10, 0.5), 1, DOWN)), "Ball 7.04 0,0.99,0.17")
equal(told(workspace:Spherecast(at(-10, 10, 1), 0.5, DOWN)), "Log 8.27 0,0.87,0.5")
equal(round((workspace:Spherecast(Vector3.zero, 1, AHEAD).Position - at(0, 0, 4.75)).Magnitude), 0)
local probe = part("Probe", at(-10, 10, 0), CUBE, { Shape = "Ball" })
equal(told(workspace:Shapecast(probe, DOWN)), "Log 7.5 0,1,0")
failure("maximum distance is 1024", workspace.Spherecast, workspace, Vector3.zero, 1, AHEAD * 100)

probe.Position = at(10, 2.5, 0)
equal(names(workspace:GetPartsInPart(probe)), "Ball")
filled(probe, { Shape = "Block", Size = Vector3.one, Position = at(11.9, 1.9, 1.9) })
equal(names(workspace:GetPartsInPart(probe)), "")
probe:Destroy()
equal(names(workspace:GetPartBoundsInRadius(probe.Position, 0.3)), "Ball")
equal(names(workspace:GetPartBoundsInRadius(Vector3.zero, 6)), "Mist")
equal(names(workspace:GetPartBoundsInBox(CFrame.new(3.5, 10, 3.5), Vector3.one)), "")
local function everywhere(properties)
	return names(
		workspace:GetPartBoundsInBox(CFrame.identity, Vector3.one * 40, filled(OverlapParams.new(), properties))
	)
end
equal(everywhere(), "Mist Door Wall Ball Log Ramp Kite")
equal(everywhere({ CollisionGroup = "Keys", RespectCanCollide = true }), "Wall Ball Log Ramp Kite")
equal(everywhere({ FilterType = "Include", FilterDescendantsInstances = { ball, log, hidden } }), "Ball Log")
equal(everywhere({ MaxParts = 2 }), "Mist Door")

-- Each world has its own parts, and an edit is seen at once.
local stage = Instance.new("WorldModel", game:GetService("ReplicatedStorage"))
mist.Parent = stage
equal(ray(Vector3.zero, AHEAD), "Door 6.75 0,0,-1")
equal(told(stage:Raycast(Vector3.zero, AHEAD)), "Mist 4.75 0,0,-1")
door.Size = at(4, 4, 4)
equal(ray(Vector3.zero, AHEAD), "Door 5 0,0,-1")

local FAR = at(500, 0, 0)
for _, case in
	{
		{ 3, Vector3.zero, at(6, 4, 6) },
		{ 0, Vector3.zero, at(6, 4, 6), { CanCollide = false } },
		{ 0, at(3.6, 0, 3.6), at(6, 4, 6), { CFrame = DIAMOND } },
		{ 3, at(0, 2, 0), Vector3.one * 8, { Shape = "Ball" } },
		{ 0, at(3.5, 3, 3.5), Vector3.one * 8, { Shape = "Ball" } },
		{ 0.5, at(0, -1, -2.5), Vector3.one * 6, { Shape = "Wedge" } },
	}
do
	local obstacle, crate = part("Obstacle", FAR, case[3], case[4]), Instance.new("Model", workspace)
	crate.PrimaryPart = filled(part("Crate", at(0, 80, 0), CUBE), { Parent = crate })
	crate:MoveTo(FAR + case[2])
	equal(round((crate:GetPivot().Position - FAR - case[2]).Magnitude), case[1])
	obstacle:Destroy()
	crate:Destroy()
end

-- Shapes that line up exactly overlap, and those that only touch do not.
local SHAPES = { "Block", "Ball", "Cylinder", "Wedge", "CornerWedge" }
for _, first in SHAPES do
	for _, second in SHAPES do
		local one, other = part("One", FAR, CUBE, { Shape = first }), part("Other", FAR, CUBE * 2, { Shape = second })
		equal(`{first} {second} {names(workspace:GetPartsInPart(one))}`, `{first} {second} Other`)
		other.Size = CUBE
		equal(`{first} {second} {names(workspace:GetPartsInPart(other))}`, `{first} {second} One`)
		one.Position += Vector3.yAxis * 2
		equal(`{first} {second} {names(workspace:GetPartsInPart(other))}`, `{first} {second} `)
		one:Destroy()
		other:Destroy()
	end
end

local floor = part("Floor", at(0, -108, 0), at(2048, 16, 2048))
equal(workspace:Spherecast(at(0, -99, 0), 1, at(10, 0, 0)), nil)
equal(told(workspace:Spherecast(at(0, -99, 0), 1, DOWN)), "Floor 0 0,1,0")
equal(ray(at(0, -95, 0), at(0, -1e20, 0)), "Floor 5 0,1,0")
local function floors(radius, tolerance)
	local params = filled(OverlapParams.new(), { IncludeInstances = { floor }, Tolerance = tolerance })
	return #workspace:GetPartBoundsInRadius(at(0, -99, 0), radius, params)
end
equal(`{floors(math.huge, 0)} {floors(0.97, 0)} {floors(0.97, 0.05)} {floors(2, 0 / 0)}`, "1 0 1 1")
floor.Position = at(0, 1e30, 0)
local lost = Instance.new("Model", workspace)
part("Lost", FAR, CUBE).Parent = lost
lost:MoveTo(floor.Position)
equal(lost.Lost.Position, floor.Position)
floor:Destroy()
lost:Destroy()

-- A mesh of two hulls with a gap between them, at twice its first size, in two versions of the format.
local function hull(left)
	local corners = {}
	for corner = 0, 7 do
		corners[corner + 1] = string.pack("<fff", left + corner % 2, corner // 2 % 2 - 0.5, corner // 4 - 0.5)
	end
	local header = string.pack("<I4c16I4c12fI4I4", 16, "", 16, "", 1, 24, 4)
	return header .. table.concat(corners) .. string.pack("<I4", 0)
end
for _, header in { "CSGPHS\5\0\0\0", "CSGPHS\6\0\0\0" .. string.rep("\0", 40) } do
	local gate = part("Gate", FAR, at(8, 2, 2), nil, "MeshPart")
	host.set(gate, "InitialSize", at(4, 1, 1))
	host.set(gate, "PhysicsData", header .. hull(-2) .. hull(1))
	equal(ray(FAR + at(0, 10, 0), DOWN), nil)
	equal(ray(FAR + at(3, 10, 0), DOWN), "Gate 9 0,1,0")
	gate.Size = at(8, 4, 2)
	equal(ray(FAR + at(-3, 10, 0), DOWN), "Gate 8 0,1,0")
	gate:Destroy()
end

-- Two chunks side by side, each with one layer at its top: land of three kinds of fullness, then water.
local function chunk(step, top)
	return string.rep("\0", 9) .. string.char(step, 0, 0) .. string.rep("\128\255", 124) .. top
end
local land = "\130\255" .. "\194\191\255" .. "\198\64\255" .. "\128\255"
host.set(workspace.Terrain, "SmoothGrid", "\1\5" .. chunk(8, land) .. chunk(1, string.rep("\129\255", 4)))
local function ground(x, z, properties)
	local hit = workspace:Raycast(at(1024 + x, 140, z), DOWN, filled(RaycastParams.new(), properties))
	return hit and `{hit.Material.Name} {math.round(hit.Position.Y * 10) / 10} {round(hit.Normal.Y)}`
end
equal(ground(60, 16), "Grass 130 1")
equal(ground(60, 48), "Grass 129 1")
equal(ground(60, 80), "Sand 127 1")
equal(ground(60, 120), nil)
equal(ground(190, 60), "Water 128 1")
equal(ground(190, 60, { IgnoreWater = true }), nil)
equal(ground(60, 16, { ExcludeInstances = { workspace.Terrain } }), nil)
equal(ray(at(1084, 126, 16), -DOWN), nil)
equal(ray(at(1084, 110, 16), -DOWN), "Terrain 12 0,-1,0")
equal(told(workspace:Spherecast(at(1084, 140, 16), 2, DOWN)), "Terrain 8 0,1,0")
equal(names(workspace:GetPartBoundsInRadius(at(1084, 128, 16), 6)), "")
