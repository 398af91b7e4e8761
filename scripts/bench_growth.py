#!/usr/bin/env python3
"""Time and memory at a usual size and at ten times it, with no search models."""

import json
import random
import sqlite3
from collections.abc import Callable
from contextlib import closing

from harness import NO_MODELS, App, Run, serve


def characters(count: int) -> str:
    return "".join(chr(0x4E00 + random.randrange(3000)) for _ in range(count))


def with_turns(count: int) -> App:
    """One conversation of unanswered questions."""
    app = App(NO_MODELS)
    app.run("ask", "唐朝的首都在哪里")
    with closing(sqlite3.connect(app.home / "data/users.db")) as database, database:
        copy = """INSERT INTO turns (conversation, created_at, record)
                  SELECT conversation, created_at, json_set(record, '$.question', ?1, '$.query', ?1) FROM turns WHERE id = 1"""
        database.executemany(copy, [(characters(12),) for _ in range(count)])
    return app


def splitting(size: int) -> Run:
    app = App(NO_MODELS)
    app.write("a.txt", characters(size))
    return app.run("show", "a.txt")


def streaming(size: int) -> Run:
    def event(content: str, finish: str | None = None) -> str:
        return f"data: {json.dumps({'choices': [{'delta': {'content': content}, 'finish_reason': finish}]})}\n\n"

    url = serve("text/event-stream", lambda _: [*(event(characters(2)) for _ in range(size // 2)), event("", "stop")])
    app = App(NO_MODELS)
    app.run("index")
    return app.run("ask", "你好", "--base-url", url)


CASES: dict[str, tuple[int, Callable[[int], Run]]] = {
    "Splitting characters with no sentence end": (200_000, splitting),
    "`gaps` over questions": (2_000, lambda size: with_turns(size).run("gaps")),
    "`stats` over questions": (2_000, lambda size: with_turns(size).run("stats")),
    "One more turn after turns": (500, lambda size: with_turns(size).run("ask", "你好")),
    "A streamed reply of characters": (10_000, streaming),
}

if __name__ == "__main__":
    random.seed(1)
    for name, (size, measure) in CASES.items():
        runs = [measure(size), measure(10 * size)]
        print(f"| {name} | {size:,} |", " | ".join(f"{run.seconds:.2f} s, {run.peak_megabytes} MB" for run in runs), "|")
