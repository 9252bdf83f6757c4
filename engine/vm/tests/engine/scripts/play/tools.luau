local V = Vector3.new
local function tool(name, parent)
	local new = play.make("Tool", nil, { Name = name })
	play.make("Part", new, { Name = "Handle", Size = V(1, 4, 1), Position = V(0, 2, 50) })
	new.Parent = parent
	return new
end
if play.isEditor then
	host.set(game.StarterPlayer, "GameSettingsAvatar", "R6")
	tool("A", game.StarterPack)
	return
end
local player = game.Players.Player1
local character = player.Character
local humanoid, a, b = character.Humanoid, player.Backpack.A, tool("B", player.Backpack)
local seen = play.record(
	"added",
	character.ChildAdded,
	"removed",
	character.ChildRemoved,
	"A.moved",
	a.AncestryChanged,
	"B.moved",
	b.AncestryChanged,
	"A.off",
	a.Unequipped,
	"A.on",
	a.Equipped,
	"B.on",
	b.Equipped
)
humanoid:EquipTool(a)
play.same(seen, "added:A A.moved:A:Player1 A.on:Mouse")
table.clear(seen)
humanoid:EquipTool(b)
play.same(seen, "removed:A A.off A.moved:A:Backpack added:B B.moved:B:Player1 B.on:Mouse")

local arm = character["Right Arm"]
play.same(`{arm.RightGrip.Part0} {arm.RightGrip.Part1}`, "Right Arm Handle")
play.frames(5)
local grip =
	play.onClient(player, "return player.Character['Right Arm'].CFrame:ToObjectSpace(player.Character.B.Handle.CFrame)")
play.within(grip.Position, V(0, -1, 0), 0.01)
play.within(grip.LookVector, V(0, -1, 0), 0.01)
local function aim(part)
	return character.HumanoidRootPart.CFrame:ToObjectSpace(part.CFrame)
end
play.within(aim(b.Handle).LookVector, V(0, 0, -1), 0.02)
play.within(aim(b.Handle).Position, V(1.5, 0.5, -1.5), 0.05)

b.Handle.Name = "Blade"
humanoid:UnequipTools()
play.frames(5)
play.within(aim(arm).Position, V(1.5, 0, 0), 0.01)
table.clear(seen)
humanoid:EquipTool(b)
play.same(seen, "added:B B.moved:B:Player1")

local function send(source)
	play.onClient(player, `local input = game:GetService("UserInputService"):CreateVirtualInput() {source}`)
	play.frames(3)
end
local function tap(key)
	send(`input:SendKey(true, "{key}") input:SendKey(false, "{key}")`)
end
tap("One")
play.same(`{a.Parent} {b.Parent}`, "Player1 Backpack")
local uses = play.record("on", a.Activated, "off", a.Deactivated)
send("for _, isDown in { true, false } do input:SendMouseButton(Vector2.new(600, 400), 'MouseButton1', isDown) end")
play.same(uses, "on off")
tap("One")
play.same(a.Parent, player.Backpack)
tap("One")
tap("Backspace")
play.same(a.Parent, workspace)
task.wait(1)
humanoid:MoveTo(a.Handle.Position)
task.wait(1)
play.same(a.Parent, character)

-- A walking rig touches a wall first with its head.
local walker, root = play.rig(V(0, 0, 0))
local touches = play.record("wall", play.block(V(6, 6, 1), V(0, 3, -10)).Touched)
walker:Move(V(0, 0, -1))
play.within(
	play.framesUntil(function()
		return #touches > 0
	end),
	34,
	1
)
play.same(touches[1], "wall:Head")
play.within(root.Position.Z, -9, 0.1)
