#!/usr/bin/env python3
"""The interface on a folder that it has never seen, with the real models: bench_first_use.py [ENTRIES ...]

Entries are the bundled support documents' sentences, drawn at random and numbered, a hundred to a file.
"""

import random
import re
import sys

from harness import ROOT, App, Terminal

ENTRIES_PER_FILE = 100
TEXT = "".join(path.read_text(encoding="utf-8") for path in sorted((ROOT / "corpus/support").glob("*.md")))
SENTENCES = re.findall(r"[\u4e00-\u9fff，、]{12,40}。", TEXT)
QUESTIONS = re.findall(r"[\u4e00-\u9fff，]{6,24}？", TEXT)


def measure(count: int) -> str:
    app = App()
    for first in range(0, count, ENTRIES_PER_FILE):
        entries = (f"## {random.choice(QUESTIONS)}（{n}）\n\n{n}：{''.join(random.sample(SENTENCES, 2))}\n\n" for n in range(first, first + ENTRIES_PER_FILE))
        app.write(f"desk/{first}.md", "".join(entries))
    app.write("desk/keys.md", "## 备用钥匙放在哪里？\n\n在前台的抽屉里。\n")
    with Terminal(app, "--docs", "desk", columns=160) as terminal:
        terminal.expect("F1")
        terminal.press("备用钥匙在哪\r")
        answered = terminal.expect("前台的抽屉") - terminal.started
        terminal.expect("还需约")
        estimate = re.findall(r"建立语义索引.*还需约 \d+ \S+", terminal.text())[0]
    return f"| {count:,} | {answered:.1f} s | {estimate} |"


if __name__ == "__main__":
    random.seed(1)
    print("| Entries | Start to the first answer | Then shown |")
    for count in [int(count) for count in sys.argv[1:]] or [2_000, 20_000, 200_000]:
        print(measure(count), flush=True)
