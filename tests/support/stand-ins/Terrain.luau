-- Terrain as whole cells: one is filled if its centre is inside the shape. They are kept in the
-- place's own voxel property, in a form of ours, so that a recording covers them.
local host = ...

local method = host.method

local CELL = 4

local function load()
	local cells = {}
	for entry in string.gmatch(host.get(workspace.Terrain, "SmoothGrid"), "[%d,-]+=%a+") do
		local key, material = string.match(entry, "(.+)=(.+)")
		cells[key] = material
	end
	return cells
end

local function store(cells)
	local entries = {}
	for key, material in cells do
		if material ~= "Air" then
			table.insert(entries, `{key}={material}`)
		end
	end
	table.sort(entries)
	if table.concat(entries, " ") ~= host.get(workspace.Terrain, "SmoothGrid") then
		host.set(workspace.Terrain, "SmoothGrid", table.concat(entries, " "))
	end
end

local function keyOf(point)
	return string.format("%d,%d,%d", point.X // CELL, point.Y // CELL, point.Z // CELL)
end

-- For tests: the material of the cell around a point.
function host.terrainAt(x, y, z)
	return load()[keyOf(Vector3.new(x, y, z))] or "Air"
end

-- `paint` gets each cell's centre within the box, in the box's own space, and its material.
local function sweep(frame, size, paint)
	local cells, half = load(), size / 2
	local reach = frame.XVector:Abs() * half.X + frame.YVector:Abs() * half.Y + frame.ZVector:Abs() * half.Z
	local low, high = ((frame.Position - reach) / CELL):Floor(), ((frame.Position + reach) / CELL):Floor()
	for x = low.X, high.X do
		for y = low.Y, high.Y do
			for z = low.Z, high.Z do
				local centre = (Vector3.new(x, y, z) + Vector3.one / 2) * CELL
				local point, key = frame:PointToObjectSpace(centre), keyOf(centre)
				if point:Abs():Max(half) == half then
					cells[key] = paint(point, cells[key] or "Air") or cells[key]
				end
			end
		end
	end
	store(cells)
end

method("Terrain:FillBlock(cframe: CFrame, size: Vector3, material: Material)", function(_, frame, size, material)
	sweep(frame, size, function()
		return material.Name
	end)
end)

method("Terrain:FillWedge(cframe: CFrame, size: Vector3, material: Material)", function(_, frame, size, material)
	sweep(frame, size, function(point)
		return point.Y / size.Y <= point.Z / size.Z and material.Name
	end)
end)

method("Terrain:FillBall(center: Vector3, radius: float, material: Material)", function(_, centre, radius, material)
	sweep(CFrame.new(centre), Vector3.one * radius * 2, function(point)
		return point.Magnitude <= radius and material.Name
	end)
end)

method(
	"Terrain:FillCylinder(cframe: CFrame, height: float, radius: float, material: Material)",
	function(_, frame, height, radius, material)
		sweep(frame, Vector3.new(radius * 2, height, radius * 2), function(point)
			return point.X ^ 2 + point.Z ^ 2 <= radius ^ 2 and material.Name
		end)
	end
)

method(
	"Terrain:ReplaceMaterial(region: Region3, resolution: float, sourceMaterial: Material, targetMaterial: Material)",
	function(_, region, resolution, source, target)
		if resolution ~= CELL then
			error("Resolution has to be 4", 0)
		elseif region:ExpandToGrid(CELL).Size ~= region.Size then
			error("Region has to be aligned to the grid (use Region3:ExpandToGrid)", 0)
		end
		sweep(region.CFrame, region.Size, function(_, material)
			return material == source.Name and target.Name
		end)
	end
)

method("Terrain:Clear()", function()
	store({})
end)

method("Terrain:CountCells() -> int", function()
	local count = 0
	for _ in load() do
		count += 1
	end
	return count
end)
