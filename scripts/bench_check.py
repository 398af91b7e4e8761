#!/usr/bin/env python3
"""What the check of a chat model's draft costs, beside the search before it, on the bundled support questions.

The model is a loopback server that copies a passage. A draft that cites is held to one passage; one that cites nothing and
has a false figure is tried against them all, which is the most that a check can cost.
"""

import json
import re
import statistics
from collections.abc import Callable

from harness import ROOT, App, Json, p95, serve

CASES = [json.loads(line) for line in (ROOT / "assets/questions/support.jsonl").read_text().splitlines()]
QUESTIONS = [case["question"] for case in CASES if case["answers"]]


def copying(ending: str) -> Callable[[Json], list[str]]:
    def answer(request: Json) -> list[str]:
        first = request["messages"][-1]["content"].partition("\n[1] ")[2].partition("\n\n[2] ")[0]
        delta = {"content": first.rpartition("\n")[2] + ending}
        return [f"data: {json.dumps({'choices': [{'delta': delta, 'finish_reason': 'stop'}]})}\n\ndata: [DONE]\n\n"]

    return answer


def report(name: str, milliseconds: list[float]) -> None:
    print(f"{name}: median {statistics.median(milliseconds):.1f} ms, p95 {p95(milliseconds):.1f} ms, {len(milliseconds)} times")


def main() -> None:
    app = App()
    report("search", [findings["timings_ms"]["total"] for findings in app.search(QUESTIONS)[1]])
    seen = 0
    for name, ending in [("check, cited", " [1]"), ("check, uncited and false", "共 98765 元。")]:
        url = serve("text/event-stream", copying(ending))
        lines = ({"user_id": f"{len(ending)}-{at}", "message": question} for at, question in enumerate(QUESTIONS))
        app.run("ask", "--jsonl", "--base-url", url, lines=lines)
        log = "".join(path.read_text() for path in sorted((app.home / "logs").iterdir()))
        times = [int(count) / 1000 for count in re.findall(r"draft checked microseconds=(\d+)", log)]
        report(name, times[seen:])
        seen = len(times)


if __name__ == "__main__":
    main()
