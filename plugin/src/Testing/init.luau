--!strict
-- Makes code, as `Attempt` takes it, that runs a place's test suites and writes to the report as it goes.

local Jest = require(script.Jest)
local Modules = require(script.Modules)
local Protocol = require(script.Parent.Protocol)
local Report = require(script.Report)
local TestEZ = require(script.TestEZ)

local RUNNERS: { [string]: typeof(Jest) } = { jest = Jest, testez = TestEZ }

return function(tests: Protocol.Tests, report: Report.Report): (...any) -> () -> ()
	return function(...: any): () -> ()
		local load = Modules(tests, { ... })
		return function()
			-- Several suites can match one script, which counts for the first.
			local counted = {}
			for _, suite in tests.suites do
				RUNNERS[suite.kind](suite, load, report, counted)
			end
		end
	end
end
