--!strict
-- Has Roblox generate a model. It stays outside the place, for a patch to put in.

local Engine = require(script.Parent.Engine)
local Handles = require(script.Parent.Parent.Parent.Place.Handles)
local Resolve = require(script.Parent.Parent.Parent.Place.Resolve)
local Space = require(script.Parent.Space)
local View = require(script.Parent.Parent.Parent.Place.View)

local SUBJECT = "The generated model"

type Params = {
	prompt: string?,
	imageAssetId: number?,
	size: Space.Numbers?,
	maxTriangles: number?,
	textures: boolean,
	schema: {},
	scaleTo: number?,
	parent: Resolve.Path,
	position: Space.Numbers?,
	anchor: boolean,
}

return function(params: Params): any
	local parent = Resolve.forWrite(View.new(), params.parent)
	local model: Model = Engine.try("GENERATE_FAILED", function(): Model
		local inputs = {
			TextPrompt = params.prompt,
			Image = if params.imageAssetId then Content.fromAssetId(params.imageAssetId) else nil,
			Size = if params.size then Space.vector(params.size) else nil,
			MaxTriangles = params.maxTriangles,
			GenerateTextures = params.textures,
		}
		local generated = game:GetService("GenerationService"):GenerateModelAsync(inputs, params.schema)
		assert(generated and #Space.parts({ generated }) > 0, "the result has no parts")
		return generated
	end)

	if params.scaleTo then
		local _, size = Space.bounds({ model }, SUBJECT)
		model:ScaleTo(model:GetScale() * params.scaleTo / math.max(size.X, size.Y, size.Z))
	end
	if params.position then
		Space.centreAt({ model }, params.position, SUBJECT)
	end
	for _, part in Space.parts({ model }) do
		part.Anchored = params.anchor
	end
	local _, size = Space.bounds({ model }, SUBJECT)
	return { made = { Handles.of(model) }, parent = Handles.of(parent), size = Space.numbers(size) }
end
