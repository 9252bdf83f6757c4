if play.isEditor then
	return
end
local SETUP = [[
local users, seen = game:GetService("UserInputService"), {}
local input = users:CreateVirtualInput()
local function add(class, properties, order)
	local screen = Instance.new("ScreenGui", player.PlayerGui)
	screen.IgnoreGuiInset, screen.DisplayOrder = true, order or 0
	local object = Instance.new(class, screen)
	object.Position, object.Size = UDim2.fromOffset(100, 100), UDim2.fromOffset(100, 50)
	for name, value in properties or {} do object[name] = value end
	return object
end
local function note(object, ...)
	for _, event in { ... } do
		object[event]:Connect(function(given, isProcessed)
			if typeof(given) ~= "Instance" or given.UserInputType.Name ~= "MouseMovement" then
				local flag = if type(given) == "boolean" then given elseif object == users then isProcessed else nil
				table.insert(seen, if flag == nil then event else `{event}:{flag}`)
			end
		end)
	end
end
local function click()
	for _, isDown in { true, false } do
		input:SendMouseButton(Vector2.new(150, 125), Enum.UserInputType.MouseButton1, isDown)
		task.wait()
	end
end
local function tap(key)
	input:SendKey(true, key) task.wait() input:SendKey(false, key) task.wait()
end
]]
local function onClient(source)
	return play.onClient(
		game.Players.Player1,
		`{SETUP} {source} player.PlayerGui:ClearAllChildren() return table.concat(seen, " ")`
	)
end

play.same(
	onClient(
		"seen = { tostring(add('Frame').AbsolutePosition), tostring((game:GetService('GuiService'):GetGuiInset())) }"
	),
	"100, 42 0, 58"
)
play.same(
	onClient(
		[[note(add("TextButton"), "MouseEnter", "MouseButton1Down", "InputBegan", "MouseButton1Click", "MouseButton1Up", "Activated", "InputEnded")
		note(users, "InputBegan", "InputEnded") click()]]
	),
	"MouseEnter MouseButton1Down InputBegan InputBegan:true MouseButton1Click MouseButton1Up Activated InputEnded InputEnded:true"
)

local PRESS = "local button = add('TextButton') note(button, 'Activated')"
play.same(onClient(`{PRESS} add("Frame", \{ Active = true }).Parent = button.Parent click()`), "Activated")
play.same(onClient(`{PRESS} add("Frame", \{ Active = true, BackgroundTransparency = 1 }, 1) click()`), "")
play.same(onClient(`{PRESS} add("Frame", \{ Active = false }, 1) click()`), "Activated")
play.same(onClient(`{PRESS} button.Interactable = false click()`), "")

play.same(
	onClient([[local box = add("TextBox", { Text = "old" }) note(box, "Focused", "FocusLost")
		box:GetPropertyChangedSignal("Text"):Connect(function() table.insert(seen, `[{box.Text}]`) end)
		click() note(users, "InputBegan", "InputEnded") tap("A") tap("Return")]]):gsub("(Input%a+):%a+", "%1"),
	"[] Focused InputBegan [a] InputEnded FocusLost:true InputBegan InputEnded"
)

play.same(
	onClient(
		[[local frame = add("Frame") frame:GetPropertyChangedSignal("AbsoluteSize"):Connect(function() table.insert(seen, frame.AbsoluteSize.X) end)
		frame.Size = UDim2.fromScale(0.5, 1) task.wait() task.wait() frame.BackgroundColor3 = Color3.new() task.wait()]]
	),
	"640"
)

-- A button on a part, unless a wall hides it or it is on a billboard that is not active.
local BOARD = [[local camera = workspace.CurrentCamera
local function block(depth)
	local part = Instance.new("Part", camera)
	part.Anchored, part.Size = true, Vector3.new(2, 2, 0.2)
	part.CFrame = CFrame.lookAt(camera:ViewportPointToRay(150, 125, depth).Origin, camera.CFrame.Position)
	game.Debris:AddItem(part, 0.1)
	return part
end
local function board(class)
	local button, gui = Instance.new("TextButton"), Instance.new(class, player.PlayerGui)
	button.Size, button.Parent, gui.Adornee = UDim2.fromScale(1, 1), gui, block(6)
	note(button, "Activated")
	return gui
end]]
local BILLBOARD =
	`{BOARD} local gui = board("BillboardGui") gui.Size = UDim2.fromScale(3, 3) gui.StudsOffset = Vector3.zAxis`
for source, wanted in
	{
		[`{BOARD} board("SurfaceGui")`] = "Activated",
		[`{BOARD} board("SurfaceGui") block(3)`] = "",
		[`{BILLBOARD} gui.Active = true`] = "Activated",
		[`{BILLBOARD} gui.Active = false`] = "",
	}
do
	play.same(onClient(`{source} click() task.wait(0.2)`), wanted)
end

local shared =
	play.make("TextButton", play.make("ScreenGui", game.Players.Player1.PlayerGui), { Size = UDim2.fromScale(1, 1) })
local clicks = play.record("click", shared.MouseButton1Click)
onClient("click()")
play.same(clicks, "click")
