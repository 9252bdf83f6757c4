-- Makes seeded edits of every kind to whatever the place holds.

local seed, count = ...
local random = Random.new(seed)

local function pick(list)
	return list[random:NextInteger(1, math.max(#list, 1))]
end

local all, parts, scripts, models, homes = {}, {}, {}, {}, { workspace, game:GetService("ServerStorage") }
for _, name in { "Workspace", "ReplicatedStorage", "ServerScriptService", "ServerStorage", "StarterGui", "Lighting" } do
	for _, instance in game:GetService(name):GetDescendants() do
		if not instance:IsA("Terrain") and not instance:IsA("Camera") then
			table.insert(all, instance)
			table.insert(if instance:IsA("BasePart") then parts else {}, instance)
			table.insert(if instance:IsA("LuaSourceContainer") then scripts else {}, instance)
			table.insert(if instance:IsA("Model") then models else {}, instance)
			table.insert(if instance:IsA("Model") or instance:IsA("Folder") then homes else {}, instance)
		end
	end
end

local function vector()
	return Vector3.new(random:NextNumber(1, 9), random:NextNumber(1, 9), random:NextNumber(1, 9))
end

local function make(className, parent, properties)
	local made = Instance.new(className)
	for name, value in properties do
		made[name] = value
	end
	made.Parent = parent
	return made
end

local function set(list, name, value)
	pick(list)[name] = value
end

local EDITS = {
	function()
		pick(all):Destroy()
	end,
	function()
		set(all, "Parent", pick(homes))
	end,
	function()
		set(all, "Name", pick({ "Part", "Renamed", "v1.2", "" }))
	end,
	function()
		pick(all):Clone().Parent = pick(homes)
	end,
	function()
		local instance = pick(all)
		instance.Parent = make("Folder", instance.Parent, {})
	end,
	function()
		set(parts, "Color", Color3.new(random:NextNumber(), 0.2, 0))
		set(parts, "Size", vector())
		set(parts, "Anchored", random:NextNumber() < 0.5)
		set(parts, "CustomPhysicalProperties", PhysicalProperties.new(2, 0.5, 0.1))
	end,
	function()
		set(parts, "CFrame", CFrame.new(vector()) * CFrame.Angles(random:NextNumber(), 1, 0))
		set(parts, "Position", vector())
	end,
	function()
		set(parts, "Shape", Enum.PartType.Ball)
	end,
	function()
		pick(models):PivotTo(CFrame.new(vector()))
	end,
	function()
		pick(models):ScaleTo(1.5)
	end,
	function()
		set(models, "PrimaryPart", if random:NextNumber() < 0.5 then pick(parts) else nil)
	end,
	function()
		local part = pick(parts)
		make(pick({ "Weld", "WeldConstraint" }), part, { Part0 = part, Part1 = pick(parts) })
	end,
	function()
		make("ObjectValue", pick(homes), { Value = pick(all) })
	end,
	function()
		pick(all):SetAttribute("Level", pick({ 3, "", vector(), NumberRange.new(1, 2), pick(all) }))
		pick(all):AddTag("Marked")
	end,
	function()
		pick(scripts).Source ..= "\nprint('edited')"
	end,
	function()
		game:GetService("Lighting").ClockTime = random:NextNumber(0, 24)
		workspace.Gravity = random:NextNumber(10, 100)
		workspace:SetAttribute("Mood", Color3.new(0.1, 0.2, 0.3))
	end,
}

-- Some do not fit the instance that is picked.
for _ = 1, count do
	pcall(pick(EDITS))
end
