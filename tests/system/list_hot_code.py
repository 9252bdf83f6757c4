#!/usr/bin/python3 -B
"""Writes app/build/hot-code.ld: the functions that an idle Studlink has run, for the linker to keep together.

Usage: tests/system/list_hot_code.py RELEASE_BINARY
Needs valgrind, the Debian packages in tests/system/packages.txt, and a binary built with
CARGO_PROFILE_RELEASE_STRIP=false.
"""

import collections
import json
import re
import signal
import subprocess
import sys
from pathlib import Path

from desktop import Desktop
from scratch import Scratch, check, keep_to_loopback, wait_for

SCRIPT = Path(__file__).resolve().parents[2] / "app/build/hot-code.ld"
LONGEST_NAME = 100
MOST_ALIAS_BYTES = 16_000
# What runs or not by chance or by processor.
UNTRACED = {"_ZN4sha2", "_ZN5hyper5proto2h14conn", "_ZN5tokio7runtime9scheduler", "_ZN5tokio7runtime4time"}
CLIENT = {"name": "trace", "version": "1"}
MODERN = {"protocolVersion": "2026-07-28", "clientCapabilities": {}, "clientInfo": CLIENT}
OPENING = [
    ("tools/list", {"_meta": {f"io.modelcontextprotocol/{key}": value for key, value in MODERN.items()}}),
    ("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": CLIENT}),
    ("tools/list", {}),
]


def traced(scratch, trace, *arguments):
    options = ["--quiet", "--tool=callgrind", "--demangle=no", "--compress-strings=no", f"--callgrind-out-file={trace}"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return scratch.start("valgrind", *options, scratch.binary, *arguments, **pipes)


def connect(scratch, *requests):
    wait_for("the service", scratch.status)
    relay = traced(scratch, "relay", "stdio")
    for method, params in [*OPENING, *requests]:
        print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=relay.stdin, flush=True)
        check(method, "result" in json.loads(relay.stdout.readline()))
    relay.communicate()


def use(scratch, service):
    connect(scratch, ("tools/call", {"name": "list_studios"}))
    # Enough for the history to outgrow its first page.
    for _ in range(30):
        scratch.studlink("call", "list_studios")
    scratch.studlink("quit")
    service.wait()


def stem(name):
    """Without the hashes in it, so that it fits later builds too. The copies of a generic function share one."""
    return re.sub(r"(?<=17h)[0-9a-f]{16}E.*|(?<=Cs)[0-9A-Za-z]+(?=_\d)", "*", name)[:LONGEST_NAME].rstrip("*")


def stems_by_function(scratch):
    """Equal functions are merged: a trace gives one of their names, and the section may bear another."""
    symbols = re.findall(r"^(\w+) (\w+) [tTwW] (\S+)$", scratch.run("nm", "-S", scratch.binary).stdout, re.MULTILINE)
    check("the binary has its symbols", symbols)
    weights, cheap_aliases = collections.Counter(), collections.defaultdict(set)
    for _, size, name in symbols:
        weights[stem(name)] += int(size, 16)
    for address, _, name in symbols:
        if weights[stem(name)] <= MOST_ALIAS_BYTES:
            cheap_aliases[address].add(stem(name))
    return {name: {stem(name)} | cheap_aliases[address] for address, _, name in symbols}


def stems(trace, by_function):
    ran = set(re.findall(r"^fn=([\w$.]+)", trace.read_text(), re.MULTILINE))
    return set().union(*(by_function.get(name, ()) for name in ran))


keep_to_loopback()
with Scratch(sys.argv[1]) as scratch:
    scratch.env["STUDLINK_HOME"] = str(scratch.data)
    serve = ["serve", "--port", "0", "--allow-dir", "."]
    waiting = traced(scratch, "waiting", *serve)
    connect(scratch)
    # Studlink does not handle this signal, so the code for stopping stays out of the trace.
    waiting.send_signal(signal.SIGUSR1)
    waiting.wait()
    use(scratch, traced(scratch, "used", *serve))
    Desktop(scratch).start_panel()
    scratch.studlink("plugin", "install", "--dir", "plugins")
    scratch.studlink("client", "add", "cursor")
    use(scratch, traced(scratch, "tray", "--background"))
    names = stems_by_function(scratch)
    relay, waiting, used, tray = (stems(scratch.home / trace, names) for trace in ["relay", "waiting", "used", "tray"])
    waiting |= UNTRACED

groups = [relay - waiting, relay & waiting, waiting - relay, used - waiting - relay, tray - used - waiting - relay]
lines = [
    "/* Written by tests/system/list_hot_code.py. */",
    "SECTIONS { .text.hot : {",
    "*crt*.o(.text) *(.text.startup*)",
    # The linker pools the sections of one rule, so each kind of process and each stage of its life gets its own.
    *("*(\n" + "".join(f".text*.{name}*\n" for name in sorted(group)) + ")" for group in groups),
    "} } INSERT BEFORE .text;",
]
SCRIPT.write_text("\n".join(lines) + "\n")
