--!strict
-- Runs one project with the place's own Jest.

local Protocol = require(script.Parent.Parent.Protocol)
local Report = require(script.Parent.Report)

return function(suite: Protocol.Suite, load: (any) -> any, report: Report.Report)
	local config = suite.scripts[1]
	local root = Report.find(config).Parent
	local options = {
		ci = true,
		passWithNoTests = true,
		reporters = {},
		testNamePattern = suite.namePattern,
		testPathPattern = suite.pathPatterns,
	}
	local ok, outcome = load(Report.find(suite.framework)).runCLI(root, options, { root }):await()
	if not ok then
		Report.fail(report, config, "", outcome)
		return
	end
	for _, file in outcome.results.testResults do
		local failures = #report.failures
		for _, test in file.testResults do
			if test.status == "passed" then
				report.passed += 1
			elseif test.status == "failed" then
				Report.fail(report, file.testFilePath, test.fullName, test.failureMessages[1])
			else
				report.skipped += 1
			end
		end
		if file.testExecError and #report.failures == failures then
			Report.fail(report, file.testFilePath, "", file.failureMessage or file.testExecError)
		end
	end
end
