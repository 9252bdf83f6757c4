--!strict
-- The contents of the dock panel, in the colours of Studio's theme.

local Link = require(script.Parent.Parent.Link)
local Wording = require(script.Parent.Wording)

local CALLS_SHOWN = 20
local Color = Enum.StudioStyleGuideColor

local function make(className: string, parent: Instance, properties: { [string]: any }): any
	local instance: any = Instance.new(className)
	for name, value in properties do
		instance[name] = value
	end
	instance.Parent = parent
	return instance
end

-- Adds a line of the full width below those that `list` has.
local function line(className: string, list: Instance, name: string, height: number): any
	return make(className, list, {
		Name = name,
		LayoutOrder = #list:GetChildren(),
		Size = UDim2.new(1, 0, 0, height),
		BackgroundTransparency = 1,
	})
end

local function lettered(label: TextLabel, size: number, font: Enum.Font?): TextLabel
	label.Text = ""
	label.Font = font or Enum.Font.SourceSans
	label.TextSize = size
	label.TextXAlignment = Enum.TextXAlignment.Left
	return label
end

local function paragraph(list: Instance, name: string, size: number, font: Enum.Font?): TextLabel
	local label = lettered(line("TextLabel", list, name, size), size, font)
	label.TextWrapped = true
	label.AutomaticSize = Enum.AutomaticSize.Y
	return label
end

local function button(bar: Instance, name: string, column: number): TextButton
	return make("TextButton", bar, {
		Name = name,
		Text = name,
		Font = Enum.Font.SourceSans,
		TextSize = 15,
		Position = UDim2.fromOffset(column * 104, 4),
		Size = UDim2.fromOffset(96, 26),
	})
end

local function callRow(list: Instance, index: number): { row: Frame, what: TextLabel, latency: TextLabel }
	local row = line("Frame", list, `Call{index}`, 16)
	local function cell(name: string, position: UDim2, size: UDim2): TextLabel
		local properties = { Name = name, Position = position, Size = size, BackgroundTransparency = 1 }
		return lettered(make("TextLabel", row, properties :: { [string]: any }), 15)
	end
	local what = cell("What", UDim2.fromOffset(0, 0), UDim2.new(1, -60, 1, 0))
	what.TextTruncate = Enum.TextTruncate.AtEnd
	local latency = cell("Latency", UDim2.new(1, -56, 0, 0), UDim2.new(0, 56, 1, 0))
	latency.TextXAlignment = Enum.TextXAlignment.Right
	return { row = row, what = what, latency = latency }
end

local Panel = {}

-- Fills `widget`, and returns the function that brings it up to date.
function Panel.build(widget: Instance): () -> ()
	local list: ScrollingFrame = make("ScrollingFrame", widget, {
		Name = "Panel",
		Size = UDim2.fromScale(1, 1),
		CanvasSize = UDim2.fromOffset(0, 0),
		AutomaticCanvasSize = Enum.AutomaticSize.Y,
		BorderSizePixel = 0,
		ScrollBarThickness = 6,
	})
	local margin = UDim.new(0, 12)
	make(
		"UIPadding",
		list,
		{ PaddingTop = margin, PaddingBottom = margin, PaddingLeft = margin, PaddingRight = margin }
	)
	make("UIListLayout", list, { SortOrder = Enum.SortOrder.LayoutOrder, Padding = UDim.new(0, 6) })

	local title = paragraph(list, "State", 20, Enum.Font.SourceSansSemibold)
	local detail = paragraph(list, "Detail", 15)
	local address = paragraph(list, "Address", 15)
	local bar = line("Frame", list, "Buttons", 40)
	local pause, reconnect = button(bar, "Pause", 0), button(bar, "Reconnect", 1)
	local heading = paragraph(list, "Heading", 15, Enum.Font.SourceSansSemibold)
	local rows = {}
	for index = 1, CALLS_SHOWN do
		rows[index] = callRow(list, index)
	end

	pause.Activated:Connect(function()
		Link.setPaused(Link.status().state ~= "paused")
	end)
	reconnect.Activated:Connect(function()
		Link.reconnect()
	end)

	return function()
		local theme = settings().Studio.Theme :: StudioTheme
		local function write(label: TextLabel, text: string, color: Enum.StudioStyleGuideColor)
			label.Text = text
			label.TextColor3 = theme:GetColor(color)
		end

		local status, calls = Link.status(), Link.recent()
		local look = Wording.STATES[status.state]
		list.BackgroundColor3 = theme:GetColor(Color.MainBackground)
		list.ScrollBarImageColor3 = theme:GetColor(Color.DimmedText)
		write(title, look.title, look.color)
		write(detail, if status.problem then `{look.detail}\n{status.problem}` else look.detail, Color.MainText)
		write(address, Wording.address(status.port, status.transport), Color.SubText)
		write(heading, if #calls > 0 then "Recent calls" else "No calls yet", Color.MainText)

		pause.Text = if status.state == "paused" then "Resume" else "Pause"
		for _, each in { pause, reconnect } do
			each.BackgroundColor3 = theme:GetColor(Color.Button)
			each.BorderColor3 = theme:GetColor(Color.ButtonBorder)
			each.TextColor3 = theme:GetColor(Color.ButtonText)
		end

		for index, shown in rows do
			local call = calls[index]
			shown.row.Visible = call ~= nil
			if call then
				local name = call.label or call.op
				write(
					shown.what,
					if call.ok then name else `{name} failed`,
					if call.ok then Color.MainText else Color.ErrorText
				)
				write(shown.latency, Wording.latency(call.ms), Color.SubText)
			end
		end
	end
end

return Panel
