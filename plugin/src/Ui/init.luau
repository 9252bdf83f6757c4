--!strict
-- The toolbar button, which shows the state of the link, and the dock panel that it opens.

local Link = require(script.Parent.Link)
local Panel = require(script.Panel)
local Wording = require(script.Wording)

local Ui = {}

function Ui.start(plugin: Plugin)
	local toolbar = plugin:CreateToolbar("Studlink")
	local button = toolbar:CreateButton(
		"Studlink",
		"Show or hide Studlink's connection and recent calls",
		Wording.STATES.connecting.icon,
		"Studlink"
	)
	button.ClickableWhenViewportHidden = true

	local shown: string? = nil
	local function showState()
		local state = Link.status().state
		shown = state
		button.Icon = Wording.STATES[state].icon
		button:SetActive(state == "connected")
	end
	Link.onChange(function()
		if Link.status().state ~= shown then
			showState()
		end
	end)
	showState()

	local info = DockWidgetPluginGuiInfo.new(Enum.InitialDockState.Right, false, false, 300, 380, 240, 200)
	local widget = plugin:CreateDockWidgetPluginGuiAsync("Studlink", info)
	widget.Name = "Studlink"
	widget.Title = "Studlink"
	widget.ZIndexBehavior = Enum.ZIndexBehavior.Sibling

	-- Built when first seen, so that a closed panel costs a call nothing.
	local redraw: (() -> ())? = nil
	local function showPanel()
		if widget.Enabled then
			local draw = redraw or Panel.build(widget)
			redraw = draw
			draw()
		end
	end
	Link.onChange(showPanel)
	widget:GetPropertyChangedSignal("Enabled"):Connect(showPanel)
	settings().Studio.ThemeChanged:Connect(showPanel)
	showPanel()

	button.Click:Connect(function()
		widget.Enabled = not widget.Enabled
		-- Studio changes a button's highlight when it is clicked.
		showState()
	end)
end

return Ui
