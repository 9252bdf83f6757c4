if play.isEditor then
	return
end
local V = Vector3.new
local function cube(position, properties)
	local part = play.block(V(2, 2, 2), position, properties)
	part.Anchored = false
	return part
end

-- The recordings allow a frame, and their passes differ by a stud.
local falling = cube(V(0, 1000, 0))
for _, mark in { { 15, 6.75, 49.9 }, { 15, 25.85, 100.6 }, { 30, 101.06, 198.7 } } do
	play.frames(mark[1])
	play.within(1000 - falling.Position.Y, mark[2], mark[3] / 60)
	play.within(-falling.AssemblyLinearVelocity.Y, mark[3], 3.3)
end
falling:Destroy()

local sensor, dropped =
	play.block(V(6, 1, 6), V(50, 5.5, 0), { CanCollide = false, Name = "Sensor" }),
	cube(V(50, 11.5, 0), { Name = "Cube" })
local seen = play.record(
	"sensor",
	sensor.Touched,
	"cube",
	dropped.Touched,
	"sensor ends",
	sensor.TouchEnded,
	"cube ends",
	dropped.TouchEnded
)
play.within(
	play.framesUntil(function()
		return #seen > 0
	end),
	13.5,
	1
)
play.within(
	play.framesUntil(function()
		return #seen > 2
	end),
	3.5,
	1
)
play.same(seen, "sensor:Cube cube:Sensor sensor ends:Cube cube ends:Sensor")
table.clear(seen)
play.frames(12)
play.within(dropped.Position.Y - 1, 2.85, 0.5)
task.wait(2)
play.same(table.move(seen, 1, 4, 1, {}), "cube:Floor cube ends:Floor cube:Floor cube ends:Floor")
play.same(seen[#seen], "cube:Floor")
play.within(dropped.Position, V(50, 1, 0), 0.05)

dropped.AssemblyLinearVelocity = V(20, 0, 0)
play.within(
	play.framesUntil(function()
		return dropped.AssemblyLinearVelocity.X < 0.25
	end),
	20.5,
	1.5
)
play.within(dropped.Position, V(53.3, 1, 0), 0.15)

local belt = play.block(V(80, 1, 12), V(0, 0.5, 100), { AssemblyLinearVelocity = V(10, 0, 0) })
local carried, _, rider = cube(V(-20, 2, 97)), play.rig(V(-20, 1, 103))
play.frames(5)
local starts = { carried.Position.X, rider.Position.X }
play.frames(60)
play.within(carried.Position.X - starts[1], 9.84, 0.2)
play.within(rider.Position.X - starts[2], 10.08, 0.2)
play.same(belt.Position, V(0, 0.5, 100))

local pushed = cube(V(0, 500, 0))
pushed:ApplyImpulseAtPosition(V(0, 0, 10 * pushed.Mass), pushed.Position + V(1, 0, 0))
play.frames(1)
play.within(pushed.AssemblyLinearVelocity.Z, 10, 0.01)
play.within(pushed.AssemblyAngularVelocity, V(0, -14.98, 0), 0.05)
pushed.AssemblyLinearVelocity, pushed.AssemblyAngularVelocity = V(1, 0, 0), V(0, 2, 0)
play.within(pushed:GetVelocityAtPosition(pushed.Position + V(0, 0, 3)), V(7, 0, 0), 0.01)

-- Welded parts fall as one, and stay up once one of them is anchored.
local first, second = cube(V(100, 20, 0)), cube(V(103, 20, 0))
play.make("WeldConstraint", first, { Part0 = first, Part1 = second })
play.frames(10)
play.same(second.AssemblyLinearVelocity, first.AssemblyLinearVelocity)
first.Anchored = true
local height = second.Position.Y
play.frames(30)
play.same(`{second:IsGrounded()} {second.Position.Y == height}`, "true true")
first.WeldConstraint:Destroy()
task.wait(3)
play.within(second.Position.Y, 1, 0.05)

-- One that has come to rest falls when its support goes.
local shelf = play.block(V(4, 1, 4), V(200, 10, 0))
local rested = cube(V(200, 11.5, 0))
task.wait(5)
shelf:Destroy()
task.wait(3)
play.within(rested.Position.Y, 1, 0.05)

local physics = game:GetService("PhysicsService")
physics:RegisterCollisionGroup("Ghosts")
physics:CollisionGroupSetCollidable("Ghosts", "Default", false)
local ghost = cube(V(300, 3, 0), { CollisionGroup = "Ghosts" })
task.wait(3)
play.same(ghost.Parent, nil)

-- A fast part touches what it passes, and is stopped by a thin wall.
local bullet, pane = cube(V(400, 50, 0)), play.block(V(20, 20, 0.2), V(400, 50, -33), { CanCollide = false })
play.make("BodyVelocity", bullet, { Velocity = V(0, 0, -600), MaxForce = Vector3.one * 1e9 })
play.block(V(20, 20, 0.2), V(400, 50, -100))
seen = play.record("pane", pane.Touched)
play.frames(30)
play.same(seen, "pane:Part")
play.within(bullet.Position.Z, -98.9, 1.5)

-- The recorded passes start a frame apart, and these are the later ones.
local function aligned(position, class, properties)
	local body = play.block(Vector3.one, position, { Anchored = false })
	properties.Attachment0, properties.Responsiveness = play.make("Attachment", body), 10
	play.make(class, body, properties)
	return body
end
local high = Vector3.new(-300, 400, 300)
local pulled = aligned(
	high,
	"AlignPosition",
	{ Mode = "OneAttachment", Position = high + Vector3.xAxis * 10, MaxForce = math.huge }
)
local turned = aligned(
	high + Vector3.zAxis * 9,
	"AlignOrientation",
	{ Mode = "OneAttachment", CFrame = CFrame.Angles(0, math.pi / 2, 0), MaxTorque = math.huge }
)
for _, step in { { 5, 0.751, 6.82 }, { 10, 3.672, 33.6 }, { 15, 7.139, 65.23 }, { 30, 9.553, 86.48 } } do
	play.frames(step[1])
	play.within(pulled.Position - high, Vector3.xAxis * step[2], 0.3)
	play.within(turned.Orientation.Y, step[3], 2.5)
end

-- What a pet follows stays free to fall.
local leader = play.block(Vector3.one, high + Vector3.zAxis * 20, { Anchored = false })
local pet = aligned(
	high + Vector3.zAxis * 30,
	"AlignPosition",
	{ Attachment1 = play.make("Attachment", leader, { Position = Vector3.zAxis * 4 }), RigidityEnabled = true }
)
local shot = play.block(Vector3.one, high + Vector3.zAxis * 50, { Anchored = false })
play.make("BodyVelocity", shot, { Velocity = Vector3.xAxis * 50, MaxForce = Vector3.one * 1e6 })
play.make("BodyGyro", shot)
play.frames(30)
play.within(leader.Position.Y, high.Y - 25, 2)
play.within(pet.Position, leader.Position + Vector3.zAxis * 4, 3)
play.within(shot.Position.X, high.X + 25, 1)
