#!/usr/bin/python3 -B
"""Adds Studlink to the real Claude Code, Codex, Gemini CLI and opencode, and asks each if it connects.

Usage: tests/system/check_clients.py BINARY [FOLDER]
The clients are installed from npm into FOLDER (default: target/clients). They then run in a new home
folder, with no login and no network but loopback. For x86-64 Linux with Node 20 or later.
"""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from scratch import Scratch, check, keep_to_loopback, wait_for
from scripted_model import ScriptedModel

PACKAGES = ["@anthropic-ai/claude-code@2.1.358", "@openai/codex@0.177.3", "@google/gemini-cli@0.72.0", "opencode-ai@1.19.5"]

folder = Path(sys.argv[2] if len(sys.argv) > 2 else "target/clients").resolve()
modules = folder / "node_modules"
CLAUDE = modules / "@anthropic-ai/claude-code-linux-x64/claude"
OPENCODE = modules / "opencode-linux-x64-baseline/bin/opencode"
CODEX, GEMINI = modules / ".bin/codex", modules / ".bin/gemini"


def each_client_connects(scratch, way):
    for client in ("claude-code", "gemini", "opencode", "codex"):
        scratch.studlink("client", "add", client, f"--{way}")
    for client, program, words in [("claude-code", CLAUDE, "✔ Connected"), ("gemini", GEMINI, "- Connected"), ("opencode", OPENCODE, "connected")]:
        before = scratch.status()["lastSeen"].get(client)
        said = scratch.run(program, "mcp", "list").stdout
        connected = any("roblox-studio" in line and words in line for line in said.splitlines())
        check(f"{client} connects over {way}, with its own token", connected and scratch.status()["lastSeen"].get(client) != before, said)
    said = scratch.run(CODEX, "mcp", "get", "roblox-studio").stdout
    check(f"codex accepts its {way} entry", "enabled: true" in said and ("streamable_http" if way == "http" else "stdio") in said, said)


def two_claude_codes_are_told_apart(scratch):
    scratch.studlink("client", "add", "claude-code", "--http")
    scratch.studlink("serve", "--demo")
    shutil.copy(scratch.status()["places"][0]["file"], scratch.home / "Other.rbxl")
    scratch.studlink("open", "Other.rbxl")
    ids = [place["studioId"] for place in scratch.status()["places"]]

    with ScriptedModel(conversations=2) as model, ThreadPoolExecutor() as pool:
        variables = {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "unused", "ENABLE_TOOL_SEARCH": "false"}
        ask = lambda id: scratch.run(CLAUDE, "-p", f"studio={id}", "--allowedTools", "mcp__roblox-studio", **variables).stdout
        said = list(pool.map(ask, ids))
    used = [call.get("studioId") for call in scratch.status()["calls"] if call["name"] == "tree"]
    check("two Claude Code processes each keep the place that they chose", sorted(used) == sorted(ids), (said, used))


if not os.environ.get("STUDLINK_CHECK_SEALED"):
    subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, *PACKAGES], check=True)
keep_to_loopback()
with Scratch(sys.argv[1]) as scratch:
    # From a folder whose name needs quoting, as on many computers.
    scratch.binary = shutil.copy(scratch.binary, scratch.home / "studlink")
    scratch.env |= {"PATH": f"{Path(shutil.which('node')).parent}:/usr/bin:/bin", "GEMINI_CLI_TRUST_WORKSPACE": "true", "NO_COLOR": "1"}
    (scratch.home / ".claude.json").write_text(json.dumps({"projects": {str(scratch.home): {"hasTrustDialogAccepted": True}}}))
    scratch.start(scratch.binary, "serve", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    wait_for("the service", scratch.status)
    each_client_connects(scratch, "http")
    each_client_connects(scratch, "stdio")
    two_claude_codes_are_told_apart(scratch)
