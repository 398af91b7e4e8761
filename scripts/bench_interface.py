#!/usr/bin/env python3
"""With 5,000 messages in the transcript: time from a token sent to that token drawn, and idle CPU."""

import json
import os
import queue
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from harness import NO_MODELS, App, Json, Terminal, p95, serve

IDLE_SECONDS = 10
tokens: queue.Queue[str | None] = queue.Queue()


def stream(_: Json) -> Iterator[str]:
    for token in iter(tokens.get, None):
        yield f"data: {json.dumps({'choices': [{'delta': {'content': token}}]})}\n\n"
    yield f"data: {json.dumps({'choices': [{'delta': {}, 'finish_reason': 'stop'}]})}\n\n"


def cpu_seconds(process_id: int) -> float:
    user_ticks, system_ticks = Path(f"/proc/{process_id}/stat").read_text().split()[13:15]
    return (int(user_ticks) + int(system_ticks)) / os.sysconf("SC_CLK_TCK")


if __name__ == "__main__":
    app = App(NO_MODELS)
    app.run("ask", "--jsonl", lines=({"message": f"报 E{1 + n % 20:02} 怎么办"} for n in range(2500)))
    with Terminal(app, "--base-url", serve("text/event-stream", stream)) as terminal:
        print(f"first frame: {(terminal.expect('F1') - terminal.started) * 1000:.0f} ms")
        print(f"transcript shown: {(terminal.expect('E20') - terminal.started) * 1000:.0f} ms")
        terminal.press("你好\r")
        tokens.put("begun")
        terminal.expect("begun")
        delays = []
        for number in range(300):
            terminal.settle(0.03)
            sent = time.perf_counter()
            tokens.put(f" token{number}")
            delays.append((terminal.expect(f"token{number}") - sent) * 1000)
        print(f"token to screen: median {statistics.median(delays):.1f} ms, p95 {p95(delays):.1f} ms")
        tokens.put(None)
        tokens.put(None)  # For the summary's request.
        terminal.settle(1)
        before = cpu_seconds(terminal.process.pid)
        time.sleep(IDLE_SECONDS)
        print(f"CPU in {IDLE_SECONDS} idle seconds: {cpu_seconds(terminal.process.pid) - before:.2f} s")
