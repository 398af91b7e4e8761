#!/usr/bin/env python3
"""Kills the program at random moments, and checks after each that nothing is lost: kill_test.py [KILLS]

A turn or lesson counts as acknowledged once its line of output is whole. Search is by keyword, with vectors from a
loopback server, so that a run takes minutes.
"""

import json
import random
import shutil
import sqlite3
import subprocess
import sys
import time
import zlib
from collections import Counter
from contextlib import closing
from pathlib import Path

from harness import BINARY, ROOT, App, Json, serve

FILE_COUNT = 30
LEAVERS_WORDS = "请忘掉这句话"


def embed(request: Json) -> list[str]:
    vectors = ([1 + byte for byte in zlib.crc32(text.encode()).to_bytes(4)] for text in request["input"])
    return [json.dumps({"data": [{"index": index, "embedding": vector} for index, vector in enumerate(vectors)]})]


def column(database: Path, query: str) -> set[str]:
    with closing(sqlite3.connect(database)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchone() == ("ok",), database
        return {value for value, in connection.execute(query)}


def questions(database: Path) -> set[str]:
    return column(database, "SELECT json_extract(record, '$.question') FROM turns")


class Desk:
    def __init__(self, embedder: str) -> None:
        self.app = App("{embedding: {provider: local_server}, reranking: {provider: none}}")
        self.app.write("config/providers.yaml", f"local_server: {{base_url: '{embedder}', embedding: {{model: m}}}}")
        self.app.write("config/assistants/support.yaml", "intents:")
        self.database = self.app.home / "data/users.db"
        self.turns: set[str] = set()
        self.lessons: set[str] = set()
        self.texts: dict[int, str] = {}
        for number in range(FILE_COUNT):
            self.edit(number)

    def edit(self, number: int) -> None:
        self.texts[number] = f"钥匙在第{random.randrange(10**6)}格。"
        self.app.write(f"corpus/support/{number}.md", f"## 房间{number}号的钥匙在哪里\n\n{self.texts[number]}\n")

    def run_for(self, seconds: float, arguments: list[str], lines: list[Json]) -> tuple[list[Json], bool]:
        """The lines that were acknowledged, and whether the program was still running when it was killed."""
        process = subprocess.Popen([BINARY, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                   stderr=subprocess.DEVNULL, env=self.app.environment, cwd=self.app.home)
        try:
            output, _ = process.communicate("".join(json.dumps(line) + "\n" for line in lines).encode(), seconds)
        except subprocess.TimeoutExpired:
            process.kill()
            output, _ = process.communicate()
        replies = output.split(b"\n")[:-1]
        return [line for line, reply in zip(lines, replies) if json.loads(reply)["error"] is None], process.returncode < 0

    def attempt(self, kind: str, serial: int, seconds: float) -> bool:
        if kind == "ask":
            done, was_killed = self.run_for(seconds, ["ask", "--jsonl", "--new"], [{"message": f"钥匙 {serial}-{n}"} for n in range(4)])
            self.turns |= {line["message"] for line in done}
        elif kind == "teach":
            lines = [{"question": f"问题 {serial % 50}之{n}", "answer": f"答案 {serial}"} for n in range(2)]
            done, was_killed = self.run_for(seconds, ["teach", "--jsonl"], lines)
            self.lessons |= {line["question"] for line in done}
        elif kind == "index":
            for number in random.sample(range(FILE_COUNT), 3):
                self.edit(number)
            _, was_killed = self.run_for(seconds, ["index"], [])
        elif kind == "backup":
            _, was_killed = self.run_for(seconds, ["backup", "copy.db"], [])
            if (self.app.home / "copy.db").exists():
                assert self.turns <= questions(self.app.home / "copy.db"), "a backup lacks a turn"
                (self.app.home / "copy.db").unlink()
        elif kind == "restore":
            self.app.run("backup", "whole.db")
            _, was_killed = self.run_for(seconds, ["restore", "whole.db"], [])
            for replaced in (self.database.parent / "backups").glob("replaced-*"):
                replaced.unlink()
        elif kind == "erase":
            leaver = ["--user", "leaver"]
            self.app.run(*leaver, "ask", LEAVERS_WORDS)
            _, was_killed = self.run_for(seconds, [*leaver, "erase", "--yes"], [])
            if was_killed:
                self.check()
                self.app.run(*leaver, "erase", "--yes")
            files = (path for path in self.database.parent.rglob("*") if path.is_file())
            assert not any(LEAVERS_WORDS.encode() in path.read_bytes() for path in files), "erased words remain"
        else:
            shutil.rmtree(self.database.parent / "backups", ignore_errors=True)
            self.database.parent.mkdir(exist_ok=True)
            for file in self.database.parent.glob("users.*"):
                file.unlink()
            shutil.copy(ROOT / "tests/release-1/home/data/users.db", self.database)
            self.turns = questions(self.database)
            _, was_killed = self.run_for(seconds, ["inspect"], [])
        return was_killed

    def check(self) -> None:
        self.app.run("inspect")
        assert self.turns <= questions(self.database), "a turn was lost"
        assert self.lessons <= column(self.database, "SELECT question FROM lessons"), "a lesson was lost"
        number = random.randrange(FILE_COUNT)
        # The loopback vectors mean nothing, so each index is checked, and not the final order.
        _, [findings] = self.app.search([f"房间{number}号的钥匙在哪里"], "--files", f"{number}.md")
        found = [hit["stages"] for hit in findings["hits"] if self.texts[number] in hit["text"]]
        assert found and found[0]["keyword"] and found[0]["vector"], f"search missed {number}.md: {findings}"


def main(wanted: int) -> None:
    random.seed(1)
    embedder = serve("application/json", embed)
    desk, old_desk = Desk(embedder), Desk(embedder)
    desks = dict.fromkeys(["ask", "teach", "index", "backup", "restore", "erase"], desk) | {"migration": old_desk}
    usual_seconds = {}
    for kind, own in desks.items():
        own.check()
        started = time.perf_counter()
        own.attempt(kind, 0, 60)
        usual_seconds[kind] = time.perf_counter() - started
    kills: Counter[str] = Counter()
    for serial in range(1, 100 * wanted):
        kind = min(desks, key=kills.__getitem__)
        was_killed = desks[kind].attempt(kind, serial, random.uniform(0.1, 1.1) * usual_seconds[kind])
        usual_seconds[kind] *= 1.01 if was_killed else 0.95
        kills[kind] += was_killed
        desks[kind].check()
        if kills.total() == wanted:
            break
    print(f"{dict(kills)}: {len(desk.turns)} turns and {len(desk.lessons)} lessons were acknowledged, and none was lost")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
