#!/usr/bin/env python3
"""Reading a folder of real documents, with no search models: bench_documents.py FOLDER

To compare two builds, run it with each as ZHISAO_BIN.
"""

import statistics
import sys
from pathlib import Path

from harness import NO_MODELS, App

ROUNDS = 5

if __name__ == "__main__":
    folder = str(Path(sys.argv[1]).resolve())
    runs = [App(NO_MODELS).run("--docs", folder, "index") for _ in range(ROUNDS)]
    seconds, megabytes = statistics.median(run.seconds for run in runs), max(run.peak_megabytes for run in runs)
    print(f"{seconds:.2f} s, {megabytes} MB: {runs[0].stdout.splitlines()[0]}")
