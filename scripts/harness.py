"""Runs the release binary in a scratch home: as a command, or on a pseudo-terminal. Linux only."""

import fcntl
import json
import os
import pty
import re
import select
import struct
import subprocess
import tempfile
import termios
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import pyte

ROOT = Path(__file__).resolve().parent.parent
BINARY = os.environ.get("ZHISAO_BIN", str(ROOT / "target/release/zhisao"))
NO_MODELS = "{embedding: {provider: none}, reranking: {provider: none}}"

Json = dict[str, Any]


@dataclass
class Run:
    seconds: float
    peak_megabytes: int
    stdout: str


@dataclass
class Server:
    url: str
    pid: int

    def megabytes(self, figure: str) -> int:
        """`VmRSS` is what it holds now, and `VmHWM` its peak."""
        return int(re.findall(rf"{figure}:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())[0]) // 1024


class App:
    def __init__(self, retrieval: str = "") -> None:
        self._scratch = tempfile.TemporaryDirectory()
        self.home = Path(self._scratch.name)
        self.environment = {name: value for name, value in os.environ.items() if not name.endswith("_API_KEY")}
        self.environment |= {"ZHISAO_HOME": str(self.home), "ZHISAO_WEATHER_URL": "http://127.0.0.1:9"}
        self.write("config/retrieval.yaml", retrieval)

    def write(self, name: str, text: str) -> None:
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text, encoding="utf-8")

    def run(self, *arguments: str, lines: Iterable[Json] = ()) -> Run:
        # A child's peak memory starts at its parent's, so GNU time stands in between.
        command = ["time", "-qf%M", BINARY, *arguments]
        stdin = "".join(json.dumps(line) + "\n" for line in lines)
        started = time.perf_counter()
        done = subprocess.run(command, input=stdin, capture_output=True, text=True, env=self.environment, cwd=self.home)
        seconds = time.perf_counter() - started
        if done.returncode > 1:
            raise RuntimeError(done.stderr)
        return Run(seconds, int(done.stderr.split()[-1]) // 1024, done.stdout)

    @contextmanager
    def serving(self, *arguments: str) -> Iterator[Server]:
        command = [BINARY, "serve", "--listen", "127.0.0.1:0", *arguments]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=self.environment, cwd=self.home) as process:
            assert process.stdout
            try:
                yield Server(process.stdout.readline().strip(), process.pid)
            finally:
                process.terminate()

    def search(self, queries: Iterable[str], *arguments: str) -> tuple[Run, list[Json]]:
        run = self.run("search", "--jsonl", *arguments, lines=({"query": query} for query in queries))
        return run, [json.loads(line) for line in run.stdout.splitlines()]


class Terminal:
    def __init__(self, app: App, *arguments: str, columns: int = 110, rows: int = 32) -> None:
        self.screen = pyte.Screen(columns, rows)
        self._stream = pyte.ByteStream(self.screen)
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            [BINARY, *arguments], stdin=slave, stdout=slave, env=app.environment, cwd=app.home, start_new_session=True
        )
        os.close(slave)

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self._master)

    def press(self, keys: str) -> None:
        os.write(self._master, keys.encode())

    def text(self) -> str:
        # pyte's own `display` fails once half of a wide character has been overwritten.
        rows = (self.screen.buffer[row] for row in range(self.screen.lines))
        return "\n".join("".join(row[column].data for column in range(self.screen.columns)) for row in rows)

    def expect(self, text: str) -> float:
        """Returns when the bytes that put the text on the screen arrived."""
        arrived = time.perf_counter()
        while text not in self.text():
            if not select.select([self._master], [], [], 600)[0]:
                raise TimeoutError(self.text())
            arrived = time.perf_counter()
            self._stream.feed(os.read(self._master, 1 << 16))
        return arrived

    def settle(self, quiet_seconds: float) -> None:
        while select.select([self._master], [], [], quiet_seconds)[0]:
            self._stream.feed(os.read(self._master, 1 << 16))


def serve(content_type: str, answer: Callable[[Json], Iterable[str]]) -> str:
    """Starts a loopback server that sends each piece of an answer at once, and returns its URL."""

    class Handler(BaseHTTPRequestHandler):
        disable_nagle_algorithm = True

        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.send_header("Content-Type", content_type)
            self.end_headers()
            for piece in answer(request):
                self.wfile.write(piece.encode())

        def log_message(self, *_: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


def p95(values: Iterable[float]) -> float:
    ordered = sorted(values)
    return ordered[len(ordered) * 95 // 100]
