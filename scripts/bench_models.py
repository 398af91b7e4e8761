#!/usr/bin/env python3
"""The local models beside ONNX Runtime, which runs the same int8 graphs on the same texts and cores."""

import json
import os
import statistics
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from harness import ROOT, App

MODELS = Path(os.environ.get("ZHISAO_MODELS_DIR", Path.home() / ".cache/zhisao/models"))
ROUNDS = 3


def reference_seconds(pattern: str, inputs: Sequence[Sequence[str]]) -> float:
    [folder] = MODELS.glob(pattern)
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(384)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = len(os.sched_getaffinity(0))
    session = onnxruntime.InferenceSession(str(folder / "model.onnx"), options)
    started = time.perf_counter()
    for texts in inputs:
        encoded = tokenizer.encode(texts[0], texts[1] if len(texts) > 1 else None)
        session.run(None, {"input_ids": np.array(encoded.ids), "token_type_ids": np.array(encoded.type_ids)})
    return time.perf_counter() - started


def reranking() -> None:
    lines = (ROOT / "assets/questions/support.jsonl").read_text(encoding="utf-8").splitlines()
    questions = [json.loads(line)["question"] for line in lines[::2]]
    app = App()
    app.run("index")
    ratios = []
    for _ in range(ROUNDS):
        run, results = app.search(questions)
        pairs = [(question, text) for question, result in zip(questions, results) for text in result["reranked"]]
        ours = sum(result["timings_ms"]["rerank"] for result in results) / 1000
        ratios.append(ours / reference_seconds("*mMiniLMv2*/reranking-zh-en-*", pairs))
    print(f"reranking / ONNX Runtime: {statistics.median(ratios):.2f}")
    print(f"median search: {statistics.median(result['timings_ms']['total'] for result in results):.0f} ms")
    print(f"peak memory: {run.peak_megabytes} MB")
    print(f"one search as a whole process: {app.run('search', questions[0]).seconds:.2f} s")


def embedding() -> None:
    prose = "".join(c for file in sorted(ROOT.glob("corpus/support/*")) for c in file.read_text(encoding="utf-8") if c > "㐀")
    texts = [prose[start : start + 100] for start in range(0, len(prose) - 100, 25)]
    ratios = []
    for _ in range(ROUNDS):
        app = App()
        app.write("corpus/support/all.txt", "".join(f"1. {text}\n\n" for text in texts))
        app.run("search", "--method", "keyword", "滤网")
        # The second run loads the model and has nothing to embed.
        ours = app.run("index").seconds - app.run("index").seconds
        ratios.append(ours / reference_seconds("*multilingual-MiniLM*/embedding-zh-en-*", [[text] for text in texts]))
    print(f"embedding while indexing / ONNX Runtime: {statistics.median(ratios):.2f}")
    print(f"passages of 100 characters a second: {len(texts) / ours:.0f}")


if __name__ == "__main__":
    reranking()
    embedding()
