--!strict
-- Runs one project with the place's own Jest.

local Handles = require(script.Parent.Parent.Place.Handles)
local Protocol = require(script.Parent.Parent.Protocol)
local Report = require(script.Parent.Report)

-- Jest names a script by its path from some project's folder, which several can share.
local function scriptsByPath(root: Instance): { [string]: { string } }
	local found: { [string]: { string } } = {}
	for _, module in root:GetDescendants() do
		local path, ancestor = module.Name, if module:IsA("ModuleScript") then module.Parent else nil
		while ancestor do
			path, ancestor = `{ancestor.Name}/{path}`, ancestor.Parent
			found[path] = found[path] or {}
			table.insert(found[path], Handles.of(module))
		end
	end
	return found
end

local function count(file: any, handle: string, report: Report.Report)
	local failures = #report.failures
	for _, test in file.testResults do
		if test.status == "passed" then
			report.passed += 1
		elseif test.status == "failed" then
			Report.fail(report, handle, test.fullName, test.failureMessages[1])
		else
			report.skipped += 1
		end
	end
	if file.testExecError and #report.failures == failures then
		Report.fail(report, handle, "", file.failureMessage or file.testExecError)
	end
end

return function(suite: Protocol.Suite, load: (any) -> any, report: Report.Report, counted: { [string]: boolean })
	local config = suite.scripts[1]
	local root = Report.find(config).Parent :: Instance
	local scripts = scriptsByPath(root)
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
		for _, handle in scripts[file.testFilePath] or { file.testFilePath } do
			if not counted[handle] then
				counted[handle] = true
				count(file, handle, report)
				break
			end
		end
	end
end
