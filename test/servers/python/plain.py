"""A server with no SDK, which hands calls to a pool of two threads. `report_fixed` is the sound twin of `report`."""

import json
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

pool = ThreadPoolExecutor(2)
output_lock, state_lock = threading.Lock(), threading.Lock()


def send(request_id, **reply):
    with output_lock:
        print(json.dumps({"jsonrpc": "2.0", "id": request_id, **reply}), flush=True)


def read_state():
    state_lock.acquire()  # stuck: report
    state_lock.release()
    return "state"


def report():
    with state_lock:
        return read_state()


def forked():
    child = os.fork()
    if child == 0:
        os._exit(0)
    return str(os.waitpid(child, 0)[1])


def customised():
    return sys.modules["sitecustomize"].GREETING


TOOLS = {"report": report, "report_fixed": read_state, "forked": forked, "customised": customised}


def call(request):
    text = TOOLS[request["params"]["name"]]()
    send(request["id"], result={"content": [{"type": "text", "text": text}]})


def handle(request):
    method, params = request["method"], request.get("params", {})
    if method == "initialize":
        info = {"name": "plain", "version": "1"}
        result = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": info}
        send(request["id"], result=result)
    elif method == "tools/list":
        tools = [{"name": name, "inputSchema": {"type": "object"}} for name in [*TOOLS, "crash"]]
        send(request["id"], result={"tools": tools})
    elif method == "tools/call" and params["name"] == "crash":
        params["arguments"]["missing"]  # stuck: crash
    elif method == "tools/call":
        pool.submit(call, request)
    elif "id" in request:
        send(request["id"], error={"code": -32601, "message": "Method not found"})


def main():
    for line in sys.stdin:
        request = json.loads(line)
        handle(request)


if __name__ == "__main__":
    main()
