// The Windows that installer/windows/check has set up: its programs, files, registry and screen.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 180_000;

export const profile = `C:\\users\\${process.env.USER}`;

/** Where a Windows path is on this computer. */
export const local = (path) => join(process.env.WINEPREFIX, "drive_c", ...path.split("\\").slice(1));

export const read = (path) => readFileSync(local(path), "utf8");

export function write(path, contents) {
  mkdirSync(dirname(local(path)), { recursive: true });
  writeFileSync(local(path), contents);
}

/** What a console program prints. It must succeed. */
export async function run(program, ...args) {
  const child = spawn("wine", [program, ...args], { cwd: local(profile), stdio: ["ignore", "pipe", "ignore"] });
  const [output, [code]] = await Promise.all([text(child.stdout), once(child, "exit")]);
  assert.equal(code, 0, `${program} ${args.join(" ")}: ${output}`);
  return output.trim();
}

/** Starts a program as the desktop would, and gives its exit status. */
export async function open(program, ...args) {
  const [code] = await once(spawn("wine", [program, ...args], { cwd: local(profile), stdio: "ignore" }), "exit");
  return code;
}

export async function until(what, holds) {
  for (const start = Date.now(); Date.now() - start < PATIENCE_MS; await sleep(250)) {
    const outcome = await holds();
    if (outcome) return outcome;
  }
  screenshot("failure");
  assert.fail(`gave up waiting for ${what}`);
}

/** A registry key and all below it, as regedit exports them. */
export async function registry(key) {
  await run("reg", "export", key, "C:\\export.reg", "/y");
  return readFileSync(local("C:\\export.reg"), "utf16le");
}

export async function processes() {
  const list = await run("winedbg", "--command", "info proc");
  return list.match(/studlink[^']*/gi) ?? [];
}

export function findWindow(title, besides) {
  const found = spawnSync("xdotool", ["search", "--onlyvisible", "--name", `^${title} ?$`], { encoding: "utf8" });
  return found.stdout.split("\n").find((window) => window !== besides);
}

/** Waits for a window to be drawn, and keeps a picture of the screen. */
export async function see(title, name) {
  const window = await until(`the window "${title}"`, () => findWindow(title));
  const colours = () => Number(spawnSync("import", ["-window", window, "-format", "%k", "info:"]).stdout);
  await until(`"${title}" to be drawn`, () => colours() > 8);
  screenshot(name);
  return window;
}

/** The colour at a window's top left, by which the installer's pages can be told apart. */
export const corner = (window) => execFileSync("import", ["-window", window, "-format", "%[pixel:p{5,5}]", "info:"]).toString();

export function press(window, keys) {
  execFileSync("xdotool", ["windowfocus", "--sync", window, "key", keys]);
}

function screenshot(name) {
  execFileSync("import", ["-window", "root", join(process.env.SCREENSHOTS, `${name}.png`)]);
}
