--!strict
-- Reads properties by name, and keeps the lists of names that the service sends for each class.

local Protocol = require(script.Parent.Parent.Protocol)
local Scripts = require(script.Parent.Scripts)

local Properties = {}

-- One reading of a property's value for each class that declares a property of that name.
export type Option = Protocol.Reading

local lists: { [string]: { string } } = {}

-- A model has no property that moves it, so we offer its pivot as one.
function Properties.isPivot(instance: Instance, name: string): boolean
	return name == "Pivot" and instance:IsA("Model")
end

function Properties.get(instance: any, name: string): any
	return if Properties.isPivot(instance, name) then instance:GetPivot() else instance[name]
end

function Properties.set(instance: any, name: string, value: any)
	if Properties.isPivot(instance, name) then
		instance:PivotTo(value)
	else
		instance[name] = value
	end
end

-- Whether the instance has a readable property of that name, and its value.
function Properties.read(instance: Instance, name: string): (boolean, any)
	local ok, value = pcall(Properties.get, instance, name)
	local kind = typeof(value)
	if not ok or kind == "function" or kind == "RBXScriptSignal" then
		return false, nil
	end
	-- Indexing also finds children.
	if kind == "Instance" and value.Name == name and not pcall(instance.GetPropertyChangedSignal, instance, name) then
		return false, nil
	end
	return true, value
end

-- As `read`, but a script's text is the editor's.
function Properties.readCurrent(instance: Instance, name: string): (boolean, any)
	if name == "Source" and Scripts.is(instance) then
		return true, Scripts.read(instance)
	end
	return Properties.read(instance, name)
end

function Properties.optionFor(instance: Instance, options: { Option }): Option?
	for _, option in options do
		if instance:IsA(option.owner) then
			return option
		end
	end
	return nil
end

-- Gives, for an instance, the names that its class and that class's ancestors have in `byOwner`.
function Properties.lookUp(byOwner: { [string]: { string } }): (Instance) -> { string }
	local byClass: { [string]: { string } } = {}
	return function(instance: Instance): { string }
		local names = byClass[instance.ClassName]
		if not names then
			names = {}
			for owner, own in byOwner do
				if instance:IsA(owner) then
					table.move(own, 1, #own, #names + 1, names)
				end
			end
			table.sort(names)
			byClass[instance.ClassName] = names
		end
		return names
	end
end

function Properties.remember(listName: string, byClass: { [string]: { string } }?)
	for className, names in byClass or {} do
		lists[`{listName} {className}`] = names
	end
end

function Properties.list(listName: string, className: string): { string }
	return lists[`{listName} {className}`] or {}
end

-- The classes among `instances` that have no such list yet. The service sends them and asks again.
function Properties.unlisted(listName: string, instances: { Instance }): { string }
	local classNames = {}
	for _, instance in instances do
		if not lists[`{listName} {instance.ClassName}`] and not table.find(classNames, instance.ClassName) then
			table.insert(classNames, instance.ClassName)
		end
	end
	return classNames
end

return Properties
