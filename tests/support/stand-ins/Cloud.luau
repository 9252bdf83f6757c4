-- What Studio fetches from Roblox: assets, and generated models.
local host = ...

-- For tests: by URL, a function that returns the asset's roots.
host.assets = {}

host.method("plugin DataModel:GetObjects(url: ContentId) -> Instances", function(_, url)
	return (host.assets[url] or error("HTTP 403 (Forbidden)", 0))()
end)

local SCHEMAS = {
	Body1 = { "body" },
	Car5 = { "body", "front left wheel", "front right wheel", "rear left wheel", "rear right wheel" },
}

local function groupsOf(schema)
	if (schema.PredefinedSchema == nil) == (schema.SchemaDefinition == nil) then
		error("Provide exactly one of PredefinedSchema and SchemaDefinition", 0)
	end
	return if schema.SchemaDefinition
		then schema.SchemaDefinition.Groups
		else assert(SCHEMAS[schema.PredefinedSchema], "Unknown schema")
end

host.method(
	"yields GenerationService:GenerateModelAsync(inputs: Dictionary, schema: Dictionary, options: Dictionary?) -> Tuple",
	function(_, inputs, schema)
		assert(inputs.TextPrompt or inputs.Image, "Provide a TextPrompt or an Image")
		local groups = groupsOf(schema)
		host.pause()
		-- For tests.
		host.lastGeneration = inputs
		local model = Instance.new("Model")
		for index, name in groups do
			local group, mesh = Instance.new("Model"), Instance.new("MeshPart")
			-- The size asked for is only a hint.
			mesh.Size = (inputs.Size or Vector3.one) * 0.75
			mesh.Position = Vector3.xAxis * mesh.Size.X * index
			mesh.Name, mesh.Parent = `{name}_geom`, group
			group.Name, group.Parent = name, model
		end
		return model, { UUID = host.uuid() }
	end
)
