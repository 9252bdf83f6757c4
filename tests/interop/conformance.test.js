// The official conformance scenarios that need no fixture tools, for both generations of the protocol.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { startDemo } from "./service.js";

const suite = join(import.meta.dirname, "node_modules/@modelcontextprotocol/conformance/dist/index.js");
const baseline = join(import.meta.dirname, "not-applicable.yml");

const shared = ["tools-list", "resources-list", "server-sse-multiple-streams", "dns-rebinding-protection"];
const scenarios = {
  "2025-11-25": [...shared, "server-initialize", "ping"],
  "2026-07-28": [...shared, "server-stateless", "http-header-validation", "sep-2164-resource-not-found", "caching"],
};

let service, relay;

// The suite cannot send a token, so a relay adds one. Host and Origin pass through as they came.
before(async () => {
  service = await startDemo();
  relay = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: service.authorization };
    const onward = request(service.url, { method: incoming.method, headers, agent: false }, (reply) => {
      outgoing.writeHead(reply.statusCode, reply.headers).flushHeaders();
      reply.pipe(outgoing);
    });
    onward.on("error", () => outgoing.destroy());
    outgoing.on("close", () => onward.destroy());
    incoming.pipe(onward);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
});

after(async () => {
  relay?.close();
  await service?.stop();
});

for (const [version, names] of Object.entries(scenarios)) {
  for (const name of names) {
    test(`${version} ${name}`, async () => {
      const url = `http://127.0.0.1:${relay.address().port}/mcp`;
      const options = ["--url", url, "--scenario", name, "--spec-version", version, "--expected-failures", baseline];
      const { error, output } = await new Promise((resolve) =>
        execFile(process.execPath, [suite, "server", ...options], (error, out, err) => resolve({ error, output: out + err })),
      );
      assert.ok(!error, output);
      assert.match(output, /Passed: [1-9]/);
    });
  }
}
