--!strict
-- HMAC-SHA256 (RFC 2104, FIPS 180-4). In Luau, so that connecting, and with it the self-test, rests on
-- no engine call whose output is only documented.

local BLOCK_BYTES = 64

-- The standard's constants: the first 32 fractional bits of a root of each of the first primes.
local function fractionsOfRoots(count: number, degree: number): { number }
	local fractions = {}
	local candidate = 1
	while #fractions < count do
		candidate += 1
		local divisor = 2
		while candidate % divisor ~= 0 do
			divisor += 1
		end
		if divisor == candidate then
			table.insert(fractions, math.floor(candidate ^ (1 / degree) % 1 * 2 ^ 32))
		end
	end
	return fractions
end

local INITIAL = fractionsOfRoots(8, 2)
local ROUNDS = fractionsOfRoots(64, 3)

local function compress(state: { number }, message: string, start: number)
	local words: { number } = table.create(64, 0)
	for index = 1, 16 do
		words[index] = string.unpack(">I4", message, start + (index - 1) * 4) :: any
	end
	for index = 17, 64 do
		local far, near = words[index - 15], words[index - 2]
		local mixedFar = bit32.bxor(bit32.rrotate(far, 7), bit32.rrotate(far, 18), bit32.rshift(far, 3))
		local mixedNear = bit32.bxor(bit32.rrotate(near, 17), bit32.rrotate(near, 19), bit32.rshift(near, 10))
		words[index] = (words[index - 16] + mixedFar + words[index - 7] + mixedNear) % 2 ^ 32
	end

	local a, b, c, d, e, f, g, h = table.unpack(state)
	for index = 1, 64 do
		local choice = bit32.bxor(bit32.band(e, f), bit32.band(bit32.bnot(e), g))
		local majority = bit32.bxor(bit32.band(a, b), bit32.band(a, c), bit32.band(b, c))
		local mixedE = bit32.bxor(bit32.rrotate(e, 6), bit32.rrotate(e, 11), bit32.rrotate(e, 25))
		local mixedA = bit32.bxor(bit32.rrotate(a, 2), bit32.rrotate(a, 13), bit32.rrotate(a, 22))
		local sum = h + mixedE + choice + ROUNDS[index] + words[index]
		a, b, c, d, e, f, g, h = (sum + mixedA + majority) % 2 ^ 32, a, b, c, (d + sum) % 2 ^ 32, e, f, g
	end
	for index, word in { a, b, c, d, e, f, g, h } do
		state[index] = (state[index] + word) % 2 ^ 32
	end
end

local function sha256(message: string): string
	local padding = "\128" .. string.rep("\0", (-#message - 9) % BLOCK_BYTES)
	local padded = message .. padding .. string.pack(">I8", #message * 8)
	local state = table.clone(INITIAL)
	for start = 1, #padded, BLOCK_BYTES do
		compress(state, padded, start)
	end
	return string.pack(string.rep(">I4", 8), table.unpack(state))
end

local function mask(key: string, byte: number): string
	local bytes = {}
	for index = 1, BLOCK_BYTES do
		bytes[index] = bit32.bxor(string.byte(key, index) or 0, byte)
	end
	return string.char(table.unpack(bytes))
end

local Hmac = {}

function Hmac.hex(secret: string, message: string): string
	local key = if #secret > BLOCK_BYTES then sha256(secret) else secret
	local digest = sha256(mask(key, 0x5C) .. sha256(mask(key, 0x36) .. message))
	return string.format(string.rep("%02x", #digest), string.byte(digest, 1, #digest))
end

return Hmac
