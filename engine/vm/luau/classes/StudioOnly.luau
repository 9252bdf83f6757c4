--!strict
-- The commonly used methods that need the real engine. Calling one says so.
local Members = require("../Members")
local Native = require("../Native")

local UNAVAILABLE: { [string]: string } = {
	AssetService = "CreateEditableImage CreateEditableImageAsync CreateEditableMesh CreateMeshPartAsync LoadAssetAsync",
	BasePart = "ApplyImpulse GetTouchingParts IntersectAsync SetNetworkOwner SubtractAsync UnionAsync",
	Camera = "ScreenPointToRay ViewportPointToRay WorldToScreenPoint WorldToViewportPoint",
	CaptureService = "CaptureScreenshot",
	ContentProvider = "PreloadAsync",
	DataModel = "GetObjects",
	DataStoreService = "GetDataStore GetGlobalDataStore GetOrderedDataStore ListDataStoresAsync",
	GenerationService = "GenerateModelAsync",
	GeometryService = "IntersectAsync SubtractAsync UnionAsync",
	Humanoid = "ApplyDescription ChangeState EquipTool GetState MoveTo",
	InsertService = "CreateMeshPartAsync LoadAsset",
	Lighting = "GetMoonDirection GetSunDirection",
	MarketplaceService = "GetProductInfo GetProductInfoAsync",
	MemoryStoreService = "GetHashMap GetQueue GetSortedMap",
	MessagingService = "PublishAsync SubscribeAsync",
	PathfindingService = "CreatePath",
	Players = "CreateHumanoidModelFromDescription CreateHumanoidModelFromUserId GetNameFromUserIdAsync GetUserIdFromNameAsync",
	RemoteEvent = "FireAllClients FireClient FireServer",
	RemoteFunction = "InvokeClient InvokeServer",
	Sound = "Play Stop",
	StudioTestService = "ExecuteMultiplayerTestAsync ExecutePlayModeAsync ExecuteRunModeAsync",
	Terrain = "Clear CountCells FillBall FillBlock FillCylinder FillRegion FillWedge GetMaterialColor ReadVoxels ReplaceMaterial SetMaterialColor WriteVoxels",
	TextService = "GetTextBoundsAsync GetTextSize",
	TweenService = "Create",
}

local UNSEEN: { [string]: string } = {
	Beam = "SetTextureOffset",
	ParticleEmitter = "Clear Emit",
	Trail = "Clear",
}

for class, names in UNSEEN do
	Members.unseen(class, names)
end

for class, names in UNAVAILABLE do
	Members.needsStudio(class, names)
end

-- The bundled database has it, and Roblox's API dump does not. Jest relies on it wherever it can get it.
Native.hide("CoreScriptSyncService", true)

return nil
