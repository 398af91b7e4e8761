#!/usr/bin/env python3
"""Writes what PyTorch computes from the default models and the judge, for the tests to compare ours with.

Needs: pip install torch transformers
"""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
JUDGE = Path(__file__).parent.parent / "assets/judge.safetensors"
OUTPUT = Path(__file__).parent.parent / "tests/reference_outputs.json"

QUERY = "滤网应该多久更换"
TEXTS = [
    "滤网每四个月更换一次。",
    "Replace the HEPA filter every 120 days.",
    "报错 E07 时先关机,再取出主刷,剪断缠在两端的头发,装回后按下电源键继续清扫。",
    "asyncio.gather 会并发运行多个协程",
    "猫",
]


def embed() -> list[list[float]]:
    tokenizer, model = AutoTokenizer.from_pretrained(EMBEDDER), AutoModel.from_pretrained(EMBEDDER)
    means = [model(**tokenizer(text, return_tensors="pt")).last_hidden_state[0].mean(0) for text in TEXTS]
    return [[round(value, 4) for value in (mean / mean.norm()).tolist()] for mean in means]


def rerank() -> list[float]:
    tokenizer = AutoTokenizer.from_pretrained(RERANKER)
    model = AutoModelForSequenceClassification.from_pretrained(RERANKER)
    delta = load_file(JUDGE)
    for name, weight in model.named_parameters():
        changed = name.removeprefix("roberta.")
        if f"{changed}.up" in delta:
            weight += delta[f"{changed}.up"].float() @ delta[f"{changed}.down"].float()
    return [round(model(**tokenizer(QUERY, text, return_tensors="pt")).logits.item(), 3) for text in TEXTS]


if __name__ == "__main__":
    with torch.no_grad():
        outputs = {"query": QUERY, "texts": TEXTS, "logits": rerank(), "vectors": embed()}
    OUTPUT.write_text(json.dumps(outputs, ensure_ascii=False) + "\n", encoding="utf-8")
