--!strict
-- What Rust offers the engine's modules. Each module gets this table as `...`.

export type Identity = number
export type Verb = "Undo" | "Redo"

export type Parts = { body: ((...any) -> ...any)?, get: ((any) -> any)?, set: ((any, any) -> ())? }

export type Member = {
	kind: string,
	class: string,
	name: string,
	pluginOnly: boolean,
	yields: boolean,
	returns: string?,
	parameters: { { name: string, type: string } },
}

export type Class = { creatable: boolean, service: boolean, deprecated: boolean, superclass: string? }

export type Property = {
	name: string,
	owner: string,
	writable: boolean,
	deprecated: boolean,
	saved: boolean,
	storedType: string,
	scriptType: string,
	enum: string?,
}

type Native = {
	role: "Edit" | "Server" | "Client",
	globals: { [string]: any },

	-- Instances. `get` and `set` reach what is stored, and `assign` writes as if Luau had declared nothing.
	create: (className: string) -> any,
	service: (className: string) -> any,
	get: (Instance, property: string) -> any,
	set: (Instance, property: string, value: any) -> (),
	assign: (Instance, property: string, value: any) -> (),
	stores: (Instance, storedName: string) -> boolean,
	draft: (Instance) -> string?,
	setDraft: (Instance, text: string?) -> (),
	serialize: ({ Instance }) -> buffer,
	deserialize: (buffer) -> ({ Instance }, string?),

	-- Members
	declare: (kind: string, signature: string, Parts) -> (),
	checker: (signature: string) -> (...any) -> ...any,
	originalOf: (name: string) -> ((...any) -> ...any)?,
	replace: (name: string, replacement: ((...any) -> ...any)?) -> (),
	hide: (name: string, hidden: boolean) -> (),
	members: () -> { Member },
	-- Both count a use of something that the engine lacks, and the first also throws.
	notSimulated: (subject: string) -> never,
	noteGap: (subject: string) -> (),

	-- Reflection
	engineVersion: () -> string,
	classNames: () -> { string },
	describeClass: (className: string) -> Class?,
	describeProperties: (className: string) -> { Property },
	scriptType: (engineType: string) -> string,
	permission: () -> SecurityCapabilities,

	-- Threads and signals
	GAME: Identity,
	USER: Identity,
	identity: () -> Identity,
	renewPluginIdentity: () -> Identity,
	now: () -> number,
	gameTime: () -> number,
	unixTime: () -> number,
	spawn: (Identity, thread, ...any) -> (),
	defer: (Identity, thread | () -> (), ...any) -> (),
	ready: (Identity, thread, ...any) -> (),
	delay: (seconds: number, thread, ...any) -> (),
	wake: (seconds: number, thread) -> (),
	signal: (Instance, event: string) -> RBXScriptSignal,
	fire: (Instance, event: string, ...any) -> (),
	connectOnce: (RBXScriptSignal, thread) -> (),
	setWait: (wait: (RBXScriptSignal) -> ...any) -> (),

	-- Scripts
	newEnvironment: () -> { [string]: any },
	environmentOf: (body: any) -> { [string]: any }?,
	compile: (source: string, name: string, environment: any, measured: boolean) -> (((...any) -> ...any)?, string),
	messageOf: (thrown: any) -> any,

	-- Undo. Applying a step returns why some instances could not be moved.
	pendingEdits: () -> number,
	commitStep: (name: string) -> (),
	appendToStep: (name: string) -> (),
	cancelPending: (name: string) -> { string },
	nextStep: (Verb) -> string?,
	takeStep: (Verb) -> { string },
	clearRedo: () -> (),
	clearHistory: () -> (),

	-- Encodings
	uuid: () -> string,
	sha256: (string) -> string,
	base64Encode: (buffer) -> buffer,
	base64Decode: (buffer) -> buffer,
	compress: (buffer, level: number) -> buffer,
	decompress: (buffer) -> buffer,
	decompressedSize: (buffer) -> number?,
	jsonEncode: (any) -> string,
	jsonDecode: (string) -> any,
	nfc: (string) -> string,
	nfd: (string) -> string,
	graphemeLengths: (string) -> { number },

	-- The network. A request or a stream goes by its ticket.
	startRequest: (url: string, method: string, headers: { [string]: string }, body: string) -> number,
	openStream: (url: string, headers: { [string]: string }) -> number,
	sendOnStream: (ticket: number, data: string) -> (),
	closeStream: (ticket: number) -> (),
}

local native: Native = ...
return native
