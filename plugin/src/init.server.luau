--!strict
-- Studio runs this in the editor, and again in each DataModel of a playtest.

local Ops = require(script.Ops)

-- First, so that the log is listened to from the start.
Ops.start(plugin)

local Link = require(script.Link)

Link.start(plugin, Ops.handlers)

-- A playtest has no toolbar. Last, since it yields and the link must not depend on it.
if game:GetService("RunService"):IsEdit() then
	require(script.Ui).start(plugin)
end
