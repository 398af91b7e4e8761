#!/usr/bin/env python3
"""`serve` under 1, 8 and 64 clients, beside `ask --jsonl` on the same questions, with the real models."""

import json
import re
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

from harness import BINARY, ROOT, App, Json, p95

USER_COUNT = 64
CASES = [json.loads(line) for line in (ROOT / "assets/questions/support.jsonl").read_text().splitlines()]
QUESTIONS = [case["question"] for case in CASES if case["answers"]]
# Two turns for each user.
TURNS = [[QUESTIONS[at], QUESTIONS[-1 - at]] for at in range(USER_COUNT)]


def call(port: int, path: str, body: Json | None = None) -> Json:
    connection = HTTPConnection("127.0.0.1", port, timeout=600)
    connection.request("POST" if body else "GET", path, body and json.dumps(body), {"Content-Type": "application/json"})
    response = connection.getresponse()
    assert response.status == 200, response.read()
    reply: Json = json.load(response)
    return reply


def alone(app: App) -> tuple[float, list[list[str]]]:
    """Turns in a second, without the start, and each user's replies."""
    start = app.run("ask", "--jsonl", lines=[{"user_id": "warm", "message": QUESTIONS[0]}]).seconds
    run = app.run("ask", "--jsonl", lines=({"user_id": f"alone-{user}", "message": message} for user, own in enumerate(TURNS) for message in own))
    replies = [json.loads(line)["reply"] for line in run.stdout.splitlines()]
    return (len(replies) - 1) / (run.seconds - start), [replies[at:at + 2] for at in range(0, len(replies), 2)]


def served(app: App, clients: int, expected: list[list[str]]) -> tuple[float, int]:
    """Turns in a second, and the peak of memory in MB."""
    server = subprocess.Popen([BINARY, "serve", "--listen", "127.0.0.1:0"], stdout=subprocess.PIPE, text=True, env=app.environment)
    assert server.stdout
    port = int(server.stdout.readline().rsplit(":", 1)[1])
    call(port, "/chat", {"user_id": "warm", "message": QUESTIONS[0]})
    waits: list[float] = []
    done = threading.Event()

    def watch_health() -> None:
        while not done.wait(0.1):
            asked = time.perf_counter()
            call(port, "/health")
            waits.append(time.perf_counter() - asked)

    def converse(user: int) -> list[str]:
        return [call(port, "/chat", {"user_id": f"{clients}-{user}", "message": message})["reply"] for message in TURNS[user]]

    with ThreadPoolExecutor(clients + 1) as pool, ThreadPoolExecutor(clients) as users:
        watching, started = pool.submit(watch_health), time.perf_counter()
        try:
            replies = list(users.map(converse, range(USER_COUNT)))
        finally:
            done.set()
        seconds = time.perf_counter() - started
        watching.result()
    assert replies == expected, "a reply differs from that of ask"
    assert all(call(port, f"/debug/{clients}-{user}")["message_count"] == 4 for user in range(USER_COUNT)), "a turn was lost"
    peak = int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[0]) // 1024
    server.terminate()
    server.wait()
    print(f"| {clients} | {2 * USER_COUNT / seconds:.1f} | {peak} MB | {p95(waits) * 1000:.0f} ms, {max(waits) * 1000:.0f} ms |", flush=True)
    return 2 * USER_COUNT / seconds, peak


if __name__ == "__main__":
    app = App()
    app.run("ask", "你好")
    rate, replies = alone(app)
    print(f"| Clients | Turns in a second | Peak memory | `/health`: p95, longest |\n| `ask --jsonl` | {rate:.1f} | | |")
    (_, least_memory), _, (crowded_rate, crowded_memory) = (served(app, clients, replies) for clients in (1, 8, 64))
    assert crowded_rate >= rate, "64 clients are served more slowly than `ask --jsonl` answers"
    assert crowded_memory < 2 * least_memory, "64 clients take twice the memory of one"
