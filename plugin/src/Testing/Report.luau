--!strict
-- Gathers how the tests of one run have gone.

local Handles = require(script.Parent.Parent.Place.Handles)
local Protocol = require(script.Parent.Parent.Protocol)
local Text = require(script.Parent.Parent.Place.Text)

local MAX_MESSAGE_BYTES = 8000

export type Report = Protocol.TestReport

local Report = {}

function Report.find(handle: string): Instance
	return Handles.find(handle) or error("A test removed a script that was still to run.", 0)
end

function Report.fail(report: Report, script: string, name: string, problem: any)
	table.insert(report.failures, {
		script = Text.visible(tostring(script)),
		name = Text.visible(name),
		message = Text.visible(string.sub(tostring(problem), 1, MAX_MESSAGE_BYTES)),
	})
end

return Report
