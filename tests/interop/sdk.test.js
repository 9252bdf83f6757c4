// The official TypeScript clients do the main job. Each checks every reply against its own schemas.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";

import * as v2 from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import Ajv2020 from "ajv/dist/2020.js";

import { startDemo } from "./service.js";

const v1 = { Client, StreamableHTTPClientTransport };
const clients = [
  { title: "SDK 1.x", sdk: v1, protocol: "2025-11-25" },
  { title: "SDK 2.x with the older handshake", sdk: v2, protocol: "2025-11-25", mode: "legacy" },
  { title: "SDK 2.x", sdk: v2, protocol: "2026-07-28", mode: "auto" },
];

for (const { title, sdk, protocol, mode } of clients) {
  describe(title, { timeout: 300_000 }, () => {
    let service, client, transport;

    before(async () => {
      service = await startDemo();
      client = new sdk.Client({ name: "interop", version: "1" }, mode && { versionNegotiation: { mode } });
      transport = new sdk.StreamableHTTPClientTransport(service.url, {
        requestInit: { headers: { Authorization: service.authorization } },
      });
      await client.connect(transport);
    });

    after(async () => {
      await client?.close();
      await service?.stop();
    });

    async function call(name, args) {
      const result = await client.callTool({ name, arguments: args });
      assert.ok(!result.isError, `${name}: ${result.content[0].text}`);
      return result.content[0].text;
    }

    test("b33 the handshake, the lists and the replies parse", async () => {
      assert.equal(transport.protocolVersion, protocol);
      assert.match(client.getInstructions(), /studio_status/);

      const { tools } = await client.listTools();
      for (const tool of tools) assert.equal(typeof tool.annotations.readOnlyHint, "boolean", tool.name);

      const { resources } = await client.listResources();
      assert.ok(resources.some(({ uri }) => uri === "studio://tree"));
      for (const { uri } of resources) {
        const { contents } = await client.readResource({ uri });
        assert.equal(JSON.parse(contents[0].text).unavailable, undefined, uri);
      }

      const typed = await client.callTool({ name: "studio_status", arguments: {}, _meta: { structured: true } });
      assert.equal(typed.structuredContent.context, "file");

      const failed = await client.callTool({ name: "tree", arguments: { path: "Workspace.Nowhere" } });
      assert.equal(failed.isError, true);
      assert.equal(failed._meta.error.code, "NOT_FOUND");
    });

    test("b32 every schema is a plain object that is valid in draft 2020-12", async () => {
      const ajv = new Ajv2020();
      const { tools } = await client.listTools();
      assert.ok(tools.some(({ name }) => name === "create"));
      for (const { name, inputSchema } of tools) {
        assert.ok(ajv.validateSchema(inputSchema), `${name}: ${ajv.errorsText()}`);
        // Compiling also refuses keywords and formats that the draft does not define.
        ajv.compile(inputSchema);
        assert.equal(inputSchema.type, "object", name);
        for (const union of ["oneOf", "anyOf", "allOf"]) assert.ok(!(union in inputSchema), name);
      }
    });

    test("builds a model, edits a script, undoes that and saves", async () => {
      const plank = (name, x) => ({
        className: "Part",
        name,
        properties: { Anchored: true, Position: `${x}, 1, 55`, Material: "Wood" },
      });
      const pier = { parent: "Workspace", className: "Model", name: "Pier", children: [plank("Near", 0), plank("Far", 4)] };
      assert.match(await call("create", { instances: [pier] }), /Workspace\.Pier\.Far/);

      const path = "ReplicatedStorage.Rules";
      const rules = () => call("script_read", { paths: [path] });
      assert.match(await rules(), /coinsToWin = 20,/);
      await call("script_edit", { edits: [{ path, find: "coinsToWin = 20", replace: "coinsToWin = 5" }] });
      assert.match(await rules(), /coinsToWin = 5,/);
      await call("undo", { action: "undo" });
      assert.match(await rules(), /coinsToWin = 20,/);

      const file = join(service.folder, "Pier.rbxl");
      await call("place", { op: "save", file });
      await call("place", { op: "close", discard: true });
      await call("place", { op: "open", file });
      assert.match(await call("inspect", { paths: ["Workspace.Pier.Far"], properties: ["Position"] }), /4, 1, 55/);
      assert.match(await rules(), /coinsToWin = 20,/);
    });
  });
}
