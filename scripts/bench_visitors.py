#!/usr/bin/env python3
"""The chat page under load: 200 visitors at once with the real models, and then 10,000 in turn without."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

from harness import NO_MODELS, ROOT, App, Json, p95

CROWD, SEASON = 200, 10_000
# Every visitor here has the same address.
LIMITS = "visitors: {requests_per_address_per_minute: 1000000, new_per_address_per_hour: 1000000}"
QUESTIONS = [json.loads(line)["question"] for line in (ROOT / "assets/questions/support.jsonl").read_text().splitlines()]


class Visitor:
    def __init__(self, url: str) -> None:
        self.host, self.cookie = url.removeprefix("http://"), ""
        self.fetch("/")

    def fetch(self, path: str, body: Json | None = None) -> bytes:
        connection = HTTPConnection(self.host, timeout=600)
        headers = {"Content-Type": "application/json", "Cookie": self.cookie}
        connection.request("POST" if body else "GET", path, json.dumps(body) if body else None, headers)
        response = connection.getresponse()
        assert response.status == 200, response.read()
        self.cookie = response.getheader("Set-Cookie", self.cookie).split(";")[0]
        return response.read()

    def converse(self, number: int, turn_count: int) -> float:
        """Returns the longest wait. Each message has the visitor's number, so that another's would show."""
        messages = [f"{QUESTIONS[(number + turn) % len(QUESTIONS)]} #{number}" for turn in range(turn_count)]
        replies, waits = [], []
        for message in messages:
            asked = time.perf_counter()
            replies.append(json.loads(self.fetch("/visitor/messages", {"message": message})))
            waits.append(time.perf_counter() - asked)
        assert [reply["message"] for reply in replies] == messages, "a reply was another visitor's"
        assert json.loads(self.fetch("/visitor/messages"))["turns"] == replies, "a turn was lost, or another's was shown"
        return max(waits)


def crowd() -> None:
    app = App()
    app.write("config/settings.yaml", LIMITS)
    with app.serving("--public") as server, ThreadPoolExecutor(CROWD) as pool:
        started = time.perf_counter()
        waits = list(pool.map(lambda number: Visitor(server.url).converse(number, 2), range(CROWD)))
        rate = 2 * CROWD / (time.perf_counter() - started)
        print(f"{CROWD} at once: {rate:.1f} turns a second, p95 wait {p95(waits):.0f} s, peak {server.megabytes('VmHWM')} MB", flush=True)


def season() -> None:
    app, held = App(NO_MODELS), []
    app.write("config/settings.yaml", LIMITS)
    with app.serving("--public") as server, ThreadPoolExecutor(4) as pool:
        for first in range(0, SEASON, 2000):
            list(pool.map(lambda number: Visitor(server.url).converse(number, 1), range(first, first + 2000)))
            held.append(server.megabytes("VmRSS"))
    print(f"MB after each 2,000 of {SEASON:,} visitors: {held}")
    assert held[-1] <= 1.1 * held[0], "memory grows with the number of visitors"


if __name__ == "__main__":
    crowd()
    season()
