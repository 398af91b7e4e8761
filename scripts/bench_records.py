#!/usr/bin/env python3
"""Time and memory of one `zhisao report`, as the records file grows."""

from harness import NO_MODELS, ROOT, App

if __name__ == "__main__":
    header, *rows = (ROOT / "assets/records.csv").read_text(encoding="utf-8").splitlines()
    app = App(NO_MODELS)
    for copies in (1, 100, 1000):
        # Each copy belongs to other users: "1001" becomes "71001".
        lines = [f'"{copy or ""}{row[1:]}' for copy in range(copies) for row in rows]
        app.write("records.csv", "\n".join([header, *lines]))
        best = min((app.run("report", "--records", "records.csv") for _ in range(3)), key=lambda run: run.seconds)
        print(f"{len(lines):>7,} rows: {best.seconds:.2f} s, {best.peak_megabytes} MB")
