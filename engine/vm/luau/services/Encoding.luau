--!strict
-- EncodingService.
local Members = require("../Members")
local Native = require("../Native")

local method = Members.method

local function withoutService(body: (...any) -> ...any): (...any) -> ...any
	return function(_: any, ...: any): ...any
		return body(...)
	end
end

local function hash(text: string, algorithm: EnumItem): string
	return if algorithm.Name == "Sha256"
		then Native.sha256(text)
		else Native.notSimulated(`Hashing with {algorithm.Name}`)
end

method("EncodingService:ComputeStringHash(input: string, algorithm: HashAlgorithm) -> string", withoutService(hash))
method(
	"EncodingService:ComputeBufferHash(input: buffer, algorithm: HashAlgorithm) -> buffer",
	function(_, bytes: buffer, algorithm: EnumItem)
		return buffer.fromstring(hash(buffer.tostring(bytes), algorithm))
	end
)
method("EncodingService:Base64Encode(input: buffer) -> buffer", withoutService(Native.base64Encode))
method("EncodingService:Base64Decode(input: buffer) -> buffer", withoutService(Native.base64Decode))
method(
	"EncodingService:CompressBuffer(input: buffer, algorithm: CompressionAlgorithm, compressionLevel: int?) -> buffer",
	function(_, bytes: buffer, _, level: number?)
		return Native.compress(bytes, level or 1)
	end
)
method(
	"EncodingService:DecompressBuffer(input: buffer, algorithm: CompressionAlgorithm) -> buffer",
	withoutService(Native.decompress)
)
method(
	"EncodingService:GetDecompressedBufferSize(input: buffer, algorithm: CompressionAlgorithm) -> int?",
	withoutService(Native.decompressedSize)
)

return nil
