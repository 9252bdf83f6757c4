-- Solid modelling on upright boxes. As in Studio, results are grey and have no parent, a subtraction
-- that misses gives a whole copy, and an intersection that misses gives nothing.
local host = ...

local function boxOf(part)
	if not part:IsA("BasePart") or part:IsA("Terrain") then
		error("Only parts can be operated on", 0)
	end
	return { low = part.Position - part.Size / 2, high = part.Position + part.Size / 2 }
end

local function overlap(first, second)
	local low, high = first.low:Max(second.low), first.high:Min(second.high)
	return if low.X < high.X and low.Y < high.Y and low.Z < high.Z then { low = low, high = high } else nil
end

local function solid(className, box, options)
	local result = host.create(className)
	result.Size, result.Position = box.high - box.low, (box.low + box.high) / 2
	result.CollisionFidelity = options.CollisionFidelity or Enum.CollisionFidelity.Default
	return result
end

local function operation(name, combine)
	local signature = `yields GeometryService:{name}(part: Instance, parts: Array, options: Dictionary?) -> Array`
	host.method(signature, function(_, subject, others, options)
		options = options or {}
		host.pause()
		local boxes = { boxOf(subject) }
		for _, other in others do
			boxes = combine(boxes, boxOf(other), options.SplitApart ~= false)
		end
		local results = {}
		for index, box in boxes do
			results[index] = solid("PartOperation", box, options)
		end
		return results
	end)
end

operation("UnionAsync", function(boxes, other, splitApart)
	for index, box in boxes do
		if overlap(box, other) or not splitApart then
			boxes[index] = { low = box.low:Min(other.low), high = box.high:Max(other.high) }
			return boxes
		end
	end
	table.insert(boxes, other)
	return boxes
end)

operation("IntersectAsync", function(boxes, other)
	return { boxes[1] and overlap(boxes[1], other) }
end)

operation("SubtractAsync", function(boxes, other)
	local box = boxes[1]
	local cut = box and overlap(box, other)
	return if cut and cut.low == box.low and cut.high == box.high then {} else boxes
end)

host.method(
	"yields GeometryService:FragmentAsync(part: BasePart, sites: Array, options: Dictionary?) -> Array",
	function(_, part, sites, options)
		host.pause()
		local whole, fragments = boxOf(part), {}
		for index, site in sites do
			if site:Max(whole.low):Min(whole.high) == site then
				local box = { low = site - Vector3.one / 10, high = site + Vector3.one / 10 }
				table.insert(fragments, { Index = index, Instance = solid("MeshPart", box, options or {}) })
			end
		end
		return fragments
	end
)
