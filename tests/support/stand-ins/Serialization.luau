-- The reference says that what cannot be created is refused: at the top of a model that is written, and
-- anywhere in one that is read.

local host = ...

local function refuseUncreatable(instances)
	for _, instance in instances do
		if not pcall(Instance.new, instance.ClassName) then
			error(`{instance.ClassName} cannot be created`, 0)
		end
	end
end

host.override("SerializationService.SerializeInstancesAsync", function(original, self, roots)
	refuseUncreatable(roots)
	return original(self, roots)
end)

host.override("SerializationService.DeserializeInstancesAsync", function(original, self, bytes)
	local roots = original(self, bytes)
	refuseUncreatable(roots)
	for _, root in roots do
		refuseUncreatable(root:GetDescendants())
	end
	return roots
end)
