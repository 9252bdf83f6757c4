--!strict
-- How many requests DataStores take. One that finds no budget waits in a queue, and past that queue it fails.
local Members = require("../Members")
local Native = require("../Native")
local Threads = require("../Threads")

type Budget = { left: number, most: number, perMinute: number, perPlayer: number, countedAt: number, queued: number }

local LATENCY_SECONDS = 0.04
local MAX_QUEUED = 30

-- The first figure is as recorded, and the rates are as documented.
local function budget(first: number, perMinute: number, perPlayer: number): Budget
	return {
		left = first,
		most = first,
		perMinute = perMinute,
		perPlayer = perPlayer,
		countedAt = Native.now(),
		queued = 0,
	}
end

local BUDGETS: { [string]: Budget } = {
	StandardRead = budget(500, 60, 40),
	StandardWrite = budget(500, 60, 40),
	StandardRemove = budget(500, 60, 40),
	StandardList = budget(30, 5, 2),
	OrderedRead = budget(500, 60, 40),
	OrderedWrite = budget(100, 30, 5),
	OrderedRemove = budget(100, 30, 5),
	OrderedList = budget(30, 5, 2),
}
local OLDER_NAMES: { [string]: string } = {
	GetAsync = "StandardRead",
	SetIncrementAsync = "StandardWrite",
	UpdateAsync = "StandardWrite",
	GetSortedAsync = "OrderedList",
	SetIncrementSortedAsync = "OrderedWrite",
}

local Budgets = { writesUnderWay = 0 }

local function refilled(kind: string): Budget
	local own = BUDGETS[OLDER_NAMES[kind] or kind] or BUDGETS.StandardList
	local rate = own.perMinute + own.perPlayer * #Native.service("Players"):GetPlayers()
	own.left = math.min(own.left + rate * (Native.now() - own.countedAt) / 60, math.max(own.most, rate))
	own.countedAt = Native.now()
	return own
end

-- Waits for the request's turn and for its answer.
function Budgets.request(kind: string, verb: string)
	if Native.role == "Client" then
		error("DataStore can't be accessed from client", 0)
	end
	local own = refilled(kind)
	if own.left < 1 and own.queued >= MAX_QUEUED then
		error(`301: {verb} request dropped. Request was throttled but queue was full.`, 0)
	end
	-- It is taken at once, so that those in the queue keep their order.
	own.left -= 1
	local writes = if string.find(kind, "Write") or string.find(kind, "Remove") then 1 else 0
	Budgets.writesUnderWay += writes
	if own.left < 0 then
		warn(
			`DataStore request was added to queue. If request queue fills, further requests will be dropped. Try sending fewer requests.`
		)
		local seconds = -own.left * 60 / (own.perMinute + own.perPlayer * #Native.service("Players"):GetPlayers())
		own.queued += 1
		Threads.after(seconds, function()
			own.queued -= 1
		end)
		Threads.task.wait(seconds)
	end
	Threads.task.wait(LATENCY_SECONDS)
	Budgets.writesUnderWay -= writes
	if Native.cloudFails() then
		error("502: API Services rejected request with error. The playtest was told to fail DataStores.", 0)
	end
end

Members.method(
	"DataStoreService:GetRequestBudgetForRequestType(requestType: DataStoreRequestType) -> int",
	function(_, kind: EnumItem)
		return math.max(refilled(kind.Name).left // 1, 0)
	end
)
Members.method(
	"DataStoreService:SetRateLimitForRequestType(requestType: DataStoreRequestType, baseLimit: int, perPlayerLimit: int)",
	function(_, kind: EnumItem, perMinute: number, perPlayer: number)
		local own = refilled(kind.Name)
		own.perMinute, own.perPlayer = perMinute, perPlayer
	end
)

return Budgets
