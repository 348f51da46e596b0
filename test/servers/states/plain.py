"""A server with no SDK that takes one message at a time. Usage: plain.py [FAULT]"""

import json
import queue
import subprocess
import sys
import time

FAULT = sys.argv[1] if len(sys.argv) > 1 else None
TOOL = {"name": "echo", "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": True}}
out = open(1, "w", closefd=False)
answers = queue.Queue()


def read():
    if FAULT == "dies-without-header":
        length = int(sys.stdin.readline().split(":")[1])
        sys.stdin.readline()
        return sys.stdin.read(length)
    if FAULT == "waits-for-header":
        headers = dict(line.split(":", 1) for line in iter(lambda: sys.stdin.readline().strip(), ""))
        return sys.stdin.read(int(headers.get("Content-Length", 0)))
    return sys.stdin.readline()


def send(message, flush=True):
    out.write(json.dumps({"jsonrpc": "2.0", **message}) + "\n")
    if flush and FAULT != "never-flushes":
        out.flush()


def call():
    sys.stderr.write("tools/call\n")
    if FAULT in ("serial", "asks-then-sleeps"):
        send({"id": "ask", "method": "roots/list"})
    if FAULT == "serial":
        answers.get()  # stuck: roots
    if FAULT == "asks-then-sleeps":
        time.sleep(600)
    if FAULT in ("reading-child", None):
        stdin = None if FAULT else subprocess.DEVNULL
        subprocess.run(["sort"], stdin=stdin)  # stuck: child
    if FAULT == "harmless-child":
        subprocess.run(["sleep", "600"])  # stuck: on a sleeper
    return {"content": []}


METHODS = {
    "initialize": lambda: {"protocolVersion": "2024-11-05", "capabilities": {"tools": {}}},
    "tools/list": lambda: {"tools": [TOOL]},
    "tools/call": call,
    "ping": dict,
}

for text in iter(read, ""):
    message = json.loads(text)
    method = message.get("method")
    if method is None:
        answers.put(message)
    elif method in METHODS:
        unflushed = FAULT == "calls-unflushed" and method == "tools/call"
        send({"id": message["id"], "result": METHODS[method]()}, flush=not unflushed)
    elif "id" in message:
        send({"id": message["id"], "error": {"code": -32601, "message": "Method not found"}})
out.flush()
