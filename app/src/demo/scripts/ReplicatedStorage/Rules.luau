--!strict
-- The numbers that tune the game. Server and client both read them from here.

local Rules = {
	coinsToWin = 20,
	coinRespawnSeconds = 15,
	hazardCooldownSeconds = 1,
}

function Rules.hasWon(coins: number): boolean
	return coins >= Rules.coinsToWin
end

return Rules
