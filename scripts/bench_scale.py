#!/usr/bin/env python3
"""Indexing and search at several sizes: bench_scale.py [PASSAGES ...]

Passages are 50 words drawn by Zipf's law from 50,000 invented Chinese words, ten to a file.
Their 384-dimension vectors are synthetic, and come from a loopback embedding server.
"""

import json
import re
import statistics
import sys
import time

import numpy as np
from numpy.typing import NDArray

from harness import App, Json, Terminal, p95, serve

QUERY_COUNT = 200
PASSAGES_PER_FILE = 10
random = np.random.default_rng(1)


def zipf(size: int, shape: tuple[int, int]) -> NDArray[np.int64]:
    shares = 1 / np.arange(10, size + 10)
    return random.choice(size, shape, p=shares / shares.sum())


def synthetic_vectors(count: int) -> NDArray[np.float32]:
    """Like real embeddings, these cluster by topic and vary along few directions."""
    topics = random.normal(size=(1000, 48))
    latent = topics[random.integers(1000, size=count)] + random.normal(size=(count, 48))
    vectors = latent @ random.normal(size=(48, 384)) + 2 * random.normal(size=(count, 384))
    unit: NDArray[np.float32] = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
    return unit


def number_in(text: str) -> int:
    return int(re.findall(r"\d+", text)[-1])


def measure(count: int) -> dict[str, str]:
    words = np.array(["".join(chr(0x4E00 + code) for code in pair) for pair in zipf(3000, (50_000, 2))])
    drawn = words[zipf(len(words), (count, 50))]
    queries = [f"{count + n} {''.join(drawn[random.integers(count)][:8])}" for n in range(QUERY_COUNT)]
    vectors = synthetic_vectors(count + QUERY_COUNT)

    def embed(request: Json) -> list[str]:
        rows = (vectors[[number_in(text) for text in request["input"]]] * 10_000).round().astype(int).tolist()
        return [json.dumps({"data": [{"index": index, "embedding": row} for index, row in enumerate(rows)]})]

    app = App("{embedding: {provider: synthetic}, reranking: {provider: none}}")
    url = serve("application/json", embed)
    app.write("config/providers.yaml", f"synthetic: {{base_url: '{url}', embedding: {{model: m, batch: 256}}}}")
    for first in range(0, count, PASSAGES_PER_FILE):
        entries = (f"1. {n} {''.join(drawn[n])}。\n\n" for n in range(first, first + PASSAGES_PER_FILE))
        app.write(f"corpus/support/{first // 1000}/{first}.txt", "".join(entries))
    time.sleep(2)  # A newer file is read again at each sync.

    index = app.run("index")
    unchanged = statistics.median(app.run("index").seconds for _ in range(5))
    keyword = statistics.median(app.run("search", "--method", "keyword", query).seconds for query in queries[:5])
    hybrid, results = app.search(queries, "--method", "hybrid")
    exact = np.argsort(-vectors[count:] @ vectors[:count].T)[:, :10]
    _, nearest = app.search(queries, "--method", "vector", "-k", "10")
    recalls = [len({number_in(hit["text"]) for hit in found["hits"]} & set(best)) / 10 for found, best in zip(nearest, exact)]
    with Terminal(app) as terminal:
        first_frame = terminal.expect("F1") - terminal.started
    disk = sum(path.stat().st_size for path in (app.home / "data/indexes").rglob("*"))
    return {
        "First index, without the model's own time": f"{index.seconds:.1f} s",
        "Its peak memory": f"{index.peak_megabytes} MB",
        "Index on disk": f"{disk >> 20} MB",
        "`index` with no file changed, whole process": f"{unchanged:.2f} s",
        "`search --method keyword`, whole process": f"{keyword:.2f} s",
        "A search without the models' own time, p95": f"{p95(r['timings_ms']['total'] - r['timings_ms']['embed'] for r in results):.1f} ms",
        "Its peak memory, with mapped files": f"{hybrid.peak_megabytes} MB",
        "Vector recall@10 against exact search": f"{statistics.mean(recalls):.3f}",
        "Start to first frame": f"{first_frame * 1000:.0f} ms",
    }


if __name__ == "__main__":
    counts = [int(count) for count in sys.argv[1:]] or [1_000, 10_000, 100_000]
    columns = [measure(count) for count in counts]
    print("| Passages |", " | ".join(f"{count:,}" for count in counts), "|")
    for name in columns[0]:
        print(f"| {name} |", " | ".join(column[name] for column in columns), "|")
