--!strict
-- Runs specs with the place's own TestEZ.

local Protocol = require(script.Parent.Parent.Protocol)
local Report = require(script.Parent.Report)

-- As TestEZ nests a spec: innermost first, with `init.spec` standing for its folder.
local function pathOf(spec: Instance): ({ string }, string)
	local path, sortKey = {}, ""
	local step: Instance? = if spec.Name == "init.spec" then spec.Parent else spec
	while step and step ~= game do
		local name = string.gsub(step.Name, "%.spec$", "")
		table.insert(path, name)
		sortKey, step = `{string.lower(name)} {sortKey}`, step.Parent
	end
	return path, sortKey
end

return function(suite: Protocol.Suite, load: (any) -> any, report: Report.Report, counted: { [string]: boolean })
	local framework: any = Report.find(suite.framework)
	local modules, specs: { [any]: string } = {}, {}
	for _, handle in suite.scripts do
		if counted[handle] then
			continue
		end
		local spec = Report.find(handle)
		local ok, method = pcall(load, spec)
		if ok and type(method) == "function" then
			local path, sortKey = pathOf(spec)
			table.insert(modules, { method = method, path = path, pathStringForSorting = sortKey })
			specs[method] = handle
		else
			Report.fail(report, handle, "", if ok then "A TestEZ spec must return a function." else method)
		end
	end

	local function visit(node: any, outer: string, outerName: string)
		local own: string? = specs[node.planNode.callback]
		local spec, name = own or outer, if own then "" else `{outerName} {node.planNode.phrase}`
		if #node.errors > 0 then
			Report.fail(report, spec, name, node.errors[1])
		elseif node.planNode.type == "It" and node.status == "Success" then
			report.passed += 1
		elseif node.planNode.type == "It" then
			report.skipped += 1
		end
		for _, child in node.children do
			visit(child, spec, name)
		end
	end
	local plan = load(framework.TestPlanner).createPlan(modules, suite.namePattern, {})
	for _, node in load(framework.TestRunner).runPlan(plan).children do
		visit(node, "", "")
	end
end
