--!strict
-- The datatypes that are nothing but numbers, each as a list of them and back.

export type Shape = {
	split: (value: any) -> { number },
	build: (numbers: { number }) -> any,
}

local function fields(names: { string }, new: any): Shape
	return {
		split = function(value: any): { number }
			local numbers = {}
			for index, name in names do
				numbers[index] = value[name]
			end
			return numbers
		end,
		build = function(numbers: { number }): any
			return new(table.unpack(numbers))
		end,
	}
end

local function pair(first: string, second: string, half: Shape, new: any): Shape
	return {
		split = function(value: any): { number }
			local numbers, rest = half.split(value[first]), half.split(value[second])
			return table.move(rest, 1, #rest, #numbers + 1, numbers)
		end,
		build = function(numbers: { number }): any
			local size = #numbers // 2
			return new(
				half.build(table.move(numbers, 1, size, 1, {})),
				half.build(table.move(numbers, size + 1, #numbers, 1, {}))
			)
		end,
	}
end

local function sequence(width: number, keypoint: Shape, new: any): Shape
	return {
		split = function(value: any): { number }
			local numbers: { number } = {}
			for _, point in value.Keypoints do
				table.move(keypoint.split(point), 1, width, #numbers + 1, numbers)
			end
			return numbers
		end,
		build = function(numbers: { number }): any
			local points = {}
			for from = 1, #numbers, width do
				table.insert(points, keypoint.build(table.move(numbers, from, from + width - 1, 1, {})))
			end
			return new(points)
		end,
	}
end

local vector2 = fields({ "X", "Y" }, Vector2.new)
local vector3 = fields({ "X", "Y", "Z" }, Vector3.new)
local udim = fields({ "Scale", "Offset" }, UDim.new)
local physical = fields(
	{ "Density", "Friction", "Elasticity", "FrictionWeight", "ElasticityWeight", "AcousticAbsorption" },
	PhysicalProperties.new
)

local colorKeypoint: Shape = {
	split = function(point: any): { number }
		return { point.Time, point.Value.R, point.Value.G, point.Value.B }
	end,
	build = function(numbers: { number }): any
		return ColorSequenceKeypoint.new(numbers[1], Color3.new(numbers[2], numbers[3], numbers[4]))
	end,
}

local Shapes: { [string]: Shape } = {
	CFrame = {
		split = function(value: any): { number }
			return { value:GetComponents() }
		end,
		build = fields({}, CFrame.new).build,
	},
	BrickColor = fields({ "Number" }, BrickColor.new),
	Color3 = fields({ "R", "G", "B" }, Color3.new),
	ColorSequence = sequence(4, colorKeypoint, ColorSequence.new),
	NumberRange = fields({ "Min", "Max" }, NumberRange.new),
	NumberSequence = sequence(
		3,
		fields({ "Time", "Value", "Envelope" }, NumberSequenceKeypoint.new),
		NumberSequence.new
	),
	PhysicalProperties = physical,
	Ray = pair("Origin", "Direction", vector3, Ray.new),
	Rect = pair("Min", "Max", vector2, Rect.new),
	UDim = udim,
	UDim2 = pair("X", "Y", udim, UDim2.new),
	Vector2 = vector2,
	Vector3 = vector3,
}

return Shapes
