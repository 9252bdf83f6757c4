if play.isEditor then
	return
end
local V = Vector3.new
local player = game.Players.Player1
local root = player.Character.HumanoidRootPart
local function onClient(source, ...)
	local services =
		"local users, actions, gui = game:GetService('UserInputService'), game:GetService('ContextActionService'), game.StarterGui"
	return play.onClient(
		player,
		`{services} local input, camera = users:CreateVirtualInput(), workspace.CurrentCamera {source}`,
		...
	)
end
local function hold(key, seconds)
	onClient(`input:SendKey(true, "{key}") task.wait({seconds}) input:SendKey(false, "{key}")`)
	play.frames(10)
end

play.same(
	onClient(
		"return `{users.KeyboardEnabled} {users.MouseEnabled} {users.TouchEnabled} {users.GamepadEnabled} {#users:GetKeysPressed()}`"
	),
	"true true false false 0"
)
play.within(onClient("return math.deg((camera.CFrame:ToOrientation()))"), -15, 0.01)
play.within(onClient("return camera.Focus.Position"), root.Position + V(0, 1.5, 0), 0.01)
play.within(
	onClient(
		"input:SendPointerAction(Vector2.zero, { Wheel = 1 }) task.wait() return (camera.CFrame.Position - camera.Focus.Position).Magnitude"
	),
	7.67,
	0.01
)

player.Character:PivotTo(CFrame.new(0, 3, 0))
hold("W", 1)
play.within(root.Position, V(0, 3, -16.3), 0.4)
local jumps = play.record("jump", player.Character.Humanoid.Jumping)
hold("Space", 0.05)
play.same(jumps, "jump:true jump:false")
task.wait(1)

onClient([[
	_G.seen = {}
	users.InputBegan:Connect(function(began, isTaken) table.insert(_G.seen, `{began.KeyCode.Name}:{isTaken}`) end)
	local function action(result)
		return function(name, state) table.insert(_G.seen, `{name}:{state.Name}`) return result end
	end
	actions:BindActionAtPriority("High", action(Enum.ContextActionResult.Pass), true, 3000, Enum.KeyCode.W)
	actions:BindAction("Old", action(), false, Enum.KeyCode.W)
	actions:BindAction("New", action(), false, Enum.PlayerActions.CharacterForward)
	actions:SetTitle("High", "Go")
]])
local before = root.Position
hold("W", 0.2)
hold("Q", 0)
play.same(onClient("return _G.seen"), "High:Begin New:Begin W:true High:End New:End Q:false")
play.within(root.Position, before, 0.01)
play.same(
	onClient(
		"local info = actions:GetBoundActionInfo('High') return `{info.priorityLevel} {info.createTouchButton} {#info.inputTypes} {actions:GetButton('High')} {next(actions:GetBoundActionInfo('None'))}`"
	),
	"3000 true 1 nil nil"
)

onClient("actions:UnbindAllActions() require(player.PlayerScripts.PlayerModule):GetControls():Disable()")
hold("W", 0.2)
play.within(root.Position, before, 0.01)

local lever = play.block(V(2, 2, 2), root.Position + V(3, 0, -4))
local prompt, detector = play.make("ProximityPrompt", lever, { HoldDuration = 0.5 }), play.make("ClickDetector", lever)
local seen = play.record(
	"began",
	prompt.PromptButtonHoldBegan,
	"triggered",
	prompt.Triggered,
	"ended",
	prompt.TriggerEnded,
	"click",
	detector.MouseClick
)
local function click()
	onClient(
		"local at = camera:WorldToViewportPoint(...) for _, isDown in { true, false } do input:SendMouseButton(Vector2.new(at.X, at.Y), 'MouseButton1', isDown) end",
		lever.Position
	)
end
hold("E", 0.2)
hold("E", 0.6)
click()
play.same(seen, "began:Player1 began:Player1 triggered:Player1 ended:Player1 click:Player1")
play.same(onClient("return player:GetMouse().Target"), lever)
table.clear(seen)
local screen = play.block(V(3, 6, 0.2), lever.Position + V(0, 0, 2))
hold("E", 0.6)
screen:Destroy()
lever.Position += V(0, 0, -40)
hold("E", 0.6)
click()
play.same(seen, "")

play.same(
	onClient(
		"gui:SetCoreGuiEnabled('Backpack', false) return `{gui:GetCoreGuiEnabled('All')} {gui:GetCoreGuiEnabled('Health')}`"
	),
	"false true"
)
play.same(
	onClient(
		"gui:SetCore('ResetButtonCallback', true) return gui:GetCore('ResetButtonCallback') and gui:GetCore('TopbarEnabled')"
	),
	true
)
expect.failure("SetCore: X has not been registered by the CoreScripts", onClient, "gui:SetCore('X', 1)")

-- A mover that a client makes flies its character, also once that has stopped walking.
local flier = game.Players.Player1
flier:LoadCharacterAsync()
play.frames(30)
local start = flier.Character.HumanoidRootPart.Position
play.onClient(
	flier,
	[[local root = player.Character.HumanoidRootPart
	local lift = Instance.new("BodyVelocity", root)
	lift.MaxForce, lift.Velocity = Vector3.one * 1e6, Vector3.yAxis * 20
	Instance.new("BodyGyro", root)
	player.Character.Humanoid.PlatformStand = true
	task.wait(1)]]
)
play.within(flier.Character.HumanoidRootPart.Position, start + Vector3.yAxis * 20, 1.5)
