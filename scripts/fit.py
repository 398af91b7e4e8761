"""Fits the weights of ranking and confidence in assets/fit.json: fit.py [--dry-run] [STAGES ...]

It searches the practice desks in scripts/desks and the bundled question sets with the release build, and reads each
candidate's signals. Ranking is a softmax over a question's candidates; confidence is a logistic regression on the winner.
Each desk is first scored with weights fitted on all the others. Rebuild afterwards, or copy the file to assets/ in your
config folder.
"""

import json
import os
import subprocess
import sys
import tempfile
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp

ROOT = Path(__file__).resolve().parent.parent
BINARY = os.environ.get("ZHISAO_BIN", str(ROOT / "target/release/zhisao"))
FIT = ROOT / "assets/fit.json"
CANDIDATES, MAX_LEAD = 24, 5.0  # As in src/index and src/rank.
FOUND = 0.6  # For the printed figures; the program's bar depends on the desk.
STRANGERS = 20
RANK_PENALTY, CONFIDENCE_PENALTY = 1.0, 2.0
# A later stage reorders what an earlier one chose, so they are fitted in this order.
METHODS = {"keyword": "keyword", "vector": "vector", "hybrid": "hybrid", "rerank": "rerank", "keyword_rerank": "rerank"}

Weights = dict[str, list[float]]


@dataclass
class Question:
    desk: str
    signals: np.ndarray  # One row for each candidate.
    groups: np.ndarray
    right: np.ndarray
    wording_density: float
    is_answerable: bool


def squeezed(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).lower().split())


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text().splitlines() if line.strip()]


def desks() -> dict[str, tuple[list[str], list[tuple[str, list[str]]]]]:
    """For each desk, its flags and its single questions, each with the texts that a right entry may hold."""
    found = {}
    for folder in sorted((ROOT / "scripts/desks").iterdir()):
        cases = read_lines(folder / "conversations.jsonl")
        scopes = [names[0] for case in cases if case["expect"] == "ask" for names in case["must"]]
        singles = [case for case in cases if len(case["messages"]) == 1 and case["expect"] != "ask" and len(case["must"]) <= 1]
        questions = []
        for at, case in enumerate(singles):
            question = case["messages"][0]
            # People name their model or branch whether or not the answer depends on it.
            if scopes and at % 2 and case["kind"] in ("faq", "prose", "version") and not any(squeezed(name) in squeezed(question) for name in scopes):
                question = f"{scopes[at % len(scopes)]} {question}"
            questions.append((question, sum(case["must"], [])))
        found[folder.name] = ["--docs", str(folder / "docs")], questions
    for name in ("support", "study"):
        found[name] = ["--assistant", name], [(q["question"], q["answers"]) for q in read_lines(ROOT / f"assets/questions/{name}.jsonl")]
    # What is particular to one trade is unanswerable at the next desk, and reads like a real question there.
    strangers = [case["messages"][0] for folder in sorted((ROOT / "scripts/desks").iterdir())
                 for case in read_lines(folder / "conversations.jsonl") if case["kind"] == "prose"]
    off_topic = (ROOT / "scripts/off_topic.txt").read_text().splitlines()
    for at, (_, questions) in enumerate(found.values()):
        is_chinese = not questions[0][0].isascii()
        own = {question for question, _ in questions}
        others = [text for text in strangers if text.isascii() != is_chinese and not any(text in asked for asked in own)]
        questions += [(text, []) for text in others[at % 7::7][:STRANGERS]] if len(own) < 120 else []
        questions += [(text, []) for text in off_topic if text.isascii() != is_chinese][at % 6::6]
    return found


def search(home: Path, stages: str) -> tuple[list[str], list[Question]]:
    (home / "config/retrieval.yaml").write_text("embedding: {provider: none}" if stages == "keyword_rerank" else "")
    rows = []
    for desk, (flags, questions) in desks().items():
        command = [BINARY, "--home", str(home), *flags, "search", "--jsonl", "--explain", "-k", str(CANDIDATES), "--method", METHODS[stages]]
        lines = "".join(json.dumps({"query": question}) + "\n" for question, _ in questions)
        output = subprocess.run(command, input=lines, capture_output=True, text=True, check=True).stdout.splitlines()
        rows += [(desk, answers, json.loads(line)["hits"]) for (_, answers), line in zip(questions, output, strict=True)]
    rows = [row for row in rows if row[2]]
    names = sorted({name for _, _, hits in rows for name in hits[0]["signals"]} - {"wording_density"})
    return names, [Question(
        desk=desk,
        signals=np.array([[hit["signals"].get(name, 0.0) for name in names] for hit in hits]),
        groups=np.array([hit["group"] for hit in hits]),
        right=np.array([any(squeezed(answer) in squeezed(hit["text"]) for answer in answers) for hit in hits]),
        wording_density=hits[0]["signals"]["wording_density"],
        is_answerable=bool(answers),
    ) for desk, answers, hits in rows]


def doubled(signals: np.ndarray, wording_density: float) -> np.ndarray:
    return np.concatenate([signals, wording_density * signals], axis=-1)


def fit_rank(questions: list[Question], names: list[str], stages: str) -> np.ndarray:
    if stages == "vector":  # This method promises embeddings alone.
        return doubled(np.array([10.0 * (name == "best_cosine") + 5.0 * (name == "mean_cosine") for name in names]), 0)
    usable = [question for question in questions if question.right.any()]
    signals = np.zeros((len(usable), CANDIDATES, 2 * len(names)))
    present, right = np.zeros((2, len(usable), CANDIDATES), bool)
    for at, question in enumerate(usable):
        count = len(question.right)
        signals[at, :count], present[at, :count], right[at, :count] = doubled(question.signals, question.wording_density), True, question.right

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = signals @ weights
        among_all, among_right = (np.where(mask, scores, -np.inf) for mask in (present, right))
        total_all, total_right = (logsumexp(among, axis=1, keepdims=True) for among in (among_all, among_right))
        excess = np.exp(among_all - total_all) - np.exp(among_right - total_right)
        return (total_all - total_right).sum() + RANK_PENALTY * weights @ weights, np.tensordot(excess, signals) + 2 * RANK_PENALTY * weights

    return minimize(loss, np.zeros(2 * len(names)), jac=True, method="L-BFGS-B").x


def winners(questions: list[Question], rank: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each winner's signals, followed by a constant, its lead and its share; and whether it is right."""
    rows, right = [], []
    for question in questions:
        scores = doubled(question.signals, question.wording_density) @ rank
        best = scores.argmax()
        leads = scores[best] - scores[question.groups != question.groups[best]]
        extra = [1.0, leads.min(initial=MAX_LEAD), 1 / (1 + np.exp(-leads).sum())]
        rows.append(doubled(np.append(question.signals[best], extra), question.wording_density))
        right.append(question.right[best])
    return np.array(rows), np.array(right)


def fit_confidence(signals: np.ndarray, right: np.ndarray) -> np.ndarray:
    penalty = np.where(signals.std(axis=0) == 0, 1e-3, CONFIDENCE_PENALTY)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = signals @ weights
        return (np.logaddexp(0, odds) - right * odds).sum() + penalty @ weights**2, (expit(odds) - right) @ signals + 2 * penalty * weights

    return minimize(loss, np.zeros(signals.shape[1]), jac=True, method="L-BFGS-B").x


def fit(questions: list[Question], names: list[str], stages: str) -> tuple[np.ndarray, np.ndarray]:
    rank = fit_rank(questions, names, stages)
    return rank, fit_confidence(*winners(questions, rank))


def left_out(questions: list[Question], names: list[str], stages: str) -> dict[str, np.ndarray]:
    """For each desk and each of its questions: whether it is answerable, whether the winner is right, and its probability."""
    outcomes = {}
    for desk in dict.fromkeys(question.desk for question in questions):
        rank, confidence = fit([question for question in questions if question.desk != desk], names, stages)
        own = [question for question in questions if question.desk == desk]
        signals, right = winners(own, rank)
        outcomes[desk] = np.array([[question.is_answerable for question in own], right, expit(signals @ confidence)])
    return outcomes


def describe(outcome: np.ndarray) -> str:
    answerable, right, found = outcome[0] > 0, outcome[1] > 0, outcome[2] >= FOUND
    log_loss = -np.log(np.where(right, outcome[2], 1 - outcome[2])).mean()
    return (f"top-1 {right[answerable].mean():.3f}  right and found {(right & found)[answerable].mean():.3f}  "
            f"wrong and found {(~right & found).mean():.3f}  unanswerable but found {found[~answerable].mean():.3f}  log loss {log_loss:.3f}")


def named(weights: np.ndarray, names: list[str]) -> Weights:
    pairs = weights.reshape(2, -1).T.round(3).tolist()
    return {name: pair for name, pair in zip(names, pairs, strict=True) if any(pair)}


def write(fits: dict[str, dict[str, Weights]], path: Path) -> None:
    path.write_text(json.dumps(fits, indent=1).replace("[\n    ", "[").replace(",\n    ", ", ").replace("\n   ]", "]") + "\n")


def main(arguments: list[str]) -> None:
    fits = json.loads(FIT.read_text())
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        for folder in ("assets", "config"):
            (home / folder).mkdir()
        for stages in [stages for stages in METHODS if stages in arguments] or METHODS:
            write(fits, home / "assets/fit.json")
            names, questions = search(home, stages)
            outcomes = left_out(questions, names, stages)
            for desk, outcome in {**outcomes, "all": np.hstack(list(outcomes.values()))}.items():
                print(f"{stages:15}{desk:10}{describe(outcome)}", flush=True)
            rank, confidence = fit(questions, names, stages)
            fits[stages] = {"rank": named(rank, names), "confidence": named(confidence, [*names, "constant", "lead", "share"])}
    if "--dry-run" not in arguments:
        write(fits, FIT)


if __name__ == "__main__":
    main(sys.argv[1:])
