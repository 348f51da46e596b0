"""Healthy background work that a diagnosis must never blame."""

import asyncio
import queue
import threading
import time
from contextlib import asynccontextmanager

registry_lock = threading.Lock()


def flush_metrics():
    while True:
        time.sleep(0.2)


def write_logs(lines):
    while True:
        lines.get()


async def heartbeat():
    while True:
        await asyncio.sleep(0.05)


@asynccontextmanager
async def lifespan(_server):
    threading.Thread(target=flush_metrics, daemon=True).start()
    threading.Thread(target=write_logs, args=(queue.Queue(),), daemon=True).start()
    tasks = [asyncio.create_task(heartbeat()), asyncio.create_task(asyncio.Event().wait())]
    yield
    for task in tasks:
        task.cancel()
