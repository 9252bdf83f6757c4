// Runs the real binary on the demo place, in a home of its own.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const binary = process.env.STUDLINK ?? join(import.meta.dirname, "../../target/debug/studlink");

export async function startDemo() {
  const home = mkdtempSync(join(tmpdir(), "studlink-interop-"));
  const folder = join(home, "places");
  mkdirSync(folder);
  const env = { HOME: home, STUDLINK_HOME: join(home, "studlink") };
  const token = execFileSync(binary, ["token", "--client", "interop"], { env, encoding: "utf8" }).trim();

  const child = spawn(binary, ["serve", "--demo", "--port", "0", "--allow-dir", folder], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const { value: url } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  if (!url) throw new Error("the service ended before it printed its URL");

  async function stop() {
    child.kill();
    await exited;
    // A place host may still be writing its recovery file.
    rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  }
  return { url: new URL(url), authorization: `Bearer ${token}`, folder, stop };
}
