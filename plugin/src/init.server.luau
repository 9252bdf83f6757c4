--!strict
-- Studio runs this in the editor, and again in each DataModel of a playtest.

local Ops = require(script.Ops)

-- First, so that the log is listened to from the start.
Ops.start(plugin)

local Link = require(script.Link)

Link.start(plugin, Ops.handlers)
