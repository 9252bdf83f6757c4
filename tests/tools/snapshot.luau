-- Describes the whole place without the plugin's help, so that tests can compare two moments.

local ScriptEditorService = game:GetService("ScriptEditorService")

local PROPERTIES = { "CFrame", "Size", "Color", "Material", "Anchored", "Transparency", "Value", "PrimaryPart" }

local function show(value)
	return if typeof(value) == "Instance" then value:GetFullName() else tostring(value)
end

local function describe(instance)
	local facts = {}
	for _, name in PROPERTIES do
		local ok, value = pcall(function()
			return instance[name]
		end)
		if ok then
			table.insert(facts, `{name}={show(value)}`)
		end
	end
	for name, value in instance:GetAttributes() do
		table.insert(facts, `@{name}={show(value)}`)
	end
	for _, tag in instance:GetTags() do
		table.insert(facts, `#{tag}`)
	end
	if instance:IsA("LuaSourceContainer") then
		table.insert(facts, `Source={ScriptEditorService:GetEditorSource(instance)}`)
	end
	table.sort(facts)
	return `{instance:GetFullName()} {instance.ClassName} {table.concat(facts, " ")}`
end

local lines = {}
for _, service in { "Workspace", "ReplicatedStorage", "ServerScriptService", "ServerStorage" } do
	for _, instance in game:GetService(service):GetDescendants() do
		table.insert(lines, describe(instance))
	end
end
table.sort(lines)
return lines
