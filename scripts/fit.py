"""Fits the weights of ranking and confidence in assets/fit.json: fit.py [--dry-run] [STAGES ...]

Needs a release build, and: pip install numpy scipy

It searches the practice desks, and reads each candidate's signals. Ranking is a softmax over a question's candidates;
confidence is a logistic regression on the winner. Each desk is first scored with weights fitted on other desks. Rebuild
afterwards, or copy the file to assets/ in your config folder.
"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import practice
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, logsumexp

FIT = practice.ROOT / "assets/fit.json"
MAX_LEAD = 5.0  # As in src/rank/fit.rs.
FOUND = 0.7  # For the printed figures; the program's bar depends on the desk.
RANK_PENALTY, CONFIDENCE_PENALTY = 1.0, 2.0
FOLDS = 4
EXTRA = ("constant", "lead", "share")
# These may only lower the probability. Left free, the fit learns that the practice desks' chatty questions have answers.
DOUBTS = {"unknown_share", "small_desk_lack"}
SMALL_DESKS_FROM = ("airline", "canteen", "studio")

Array: TypeAlias = NDArray[Any]
Weights = dict[str, list[float]]
Fits = dict[str, dict[str, Weights]]


@dataclass(frozen=True)
class Stages:
    method: str
    # One question in this many is asked. The stages that few people use get fewer.
    step: int = 1
    retrieval: str = ""


# A later stage reorders what an earlier one chose, so they are fitted in this order.
STAGES = {
    "keyword": Stages("keyword"),
    "vector": Stages("vector", step=3),
    "hybrid": Stages("hybrid"),
    "rerank": Stages("rerank"),
    "keyword_rerank": Stages("rerank", step=3, retrieval="embedding: {provider: none}"),
}


@dataclass
class Ranked:
    """A question's candidates."""

    desk: str
    signals: Array  # One row for each candidate.
    groups: Array
    right: Array
    wording_density: float
    is_answerable: bool


def search(desks: list[practice.Desk], stages: Stages, fits: Fits) -> tuple[list[str], list[Ranked]]:
    desks = [replace(desk, questions=desk.questions[:: stages.step]) for desk in desks]
    files = {"config/retrieval.yaml": stages.retrieval, "assets/fit.json": json.dumps(fits)}
    with ThreadPoolExecutor(2) as pool:
        results = pool.map(lambda desk: desk.search(stages.method, files), desks)
        rows = [
            (desk.name, question, found["hits"])
            for desk, own in zip(desks, results, strict=True)
            for question, found in zip(desk.questions, own, strict=True)
            if found["hits"]
        ]
    names = sorted(rows[0][2][0]["signals"].keys() - {"wording_density"})
    return names, [
        Ranked(
            desk=desk,
            signals=np.array([[hit["signals"][name] for name in names] for hit in hits]),
            groups=np.array([hit["group"] for hit in hits]),
            right=np.array([question.is_answered_by(hit) for hit in hits]),
            wording_density=hits[0]["signals"]["wording_density"],
            is_answerable=bool(question.phrases),
        )
        for desk, question, hits in rows
    ]


def doubled(signals: Array, wording_density: float) -> Array:
    return np.concatenate([signals, wording_density * signals], axis=-1)


def fit_rank(questions: list[Ranked], names: list[str], stages: Stages) -> Array:
    if stages.method == "vector":  # This method promises embeddings alone.
        return doubled(np.array([10.0 * (name == "best_cosine") + 5.0 * (name == "mean_cosine") for name in names]), 0)
    usable = [question for question in questions if question.right.any()]
    signals = np.zeros((len(usable), practice.CANDIDATES, 2 * len(names)))
    present, right = np.zeros((2, len(usable), practice.CANDIDATES), bool)
    for at, question in enumerate(usable):
        count = len(question.right)
        signals[at, :count], present[at, :count], right[at, :count] = doubled(question.signals, question.wording_density), True, question.right

    def loss(weights: Array) -> tuple[float, Array]:
        scores = np.tensordot(signals, weights, 1)
        among_all, among_right = (np.where(mask, scores, -np.inf) for mask in (present, right))
        total_all, total_right = (logsumexp(among, axis=1, keepdims=True) for among in (among_all, among_right))
        excess = np.exp(among_all - total_all) - np.exp(among_right - total_right)
        return (total_all - total_right).sum() + RANK_PENALTY * weights @ weights, np.tensordot(excess, signals) + 2 * RANK_PENALTY * weights

    return minimize(loss, np.zeros(2 * len(names)), jac=True, method="L-BFGS-B", tol=1e-6).x


def winners(questions: list[Ranked], rank: Array) -> tuple[Array, Array]:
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


def fit_confidence(signals: Array, right: Array, names: list[str]) -> Array:
    penalty = np.where(signals.std(axis=0) == 0, 1e-3, CONFIDENCE_PENALTY)

    def loss(weights: Array) -> tuple[float, Array]:
        odds = signals @ weights
        return (np.logaddexp(0, odds) - right * odds).sum() + penalty @ weights**2, (expit(odds) - right) @ signals + 2 * penalty * weights

    bounds = [(None, 0 if name in DOUBTS else None) for name in [*names, *EXTRA] * 2]
    return minimize(loss, np.zeros(signals.shape[1]), jac=True, method="L-BFGS-B", bounds=bounds).x


def fit(questions: list[Ranked], names: list[str], stages: Stages) -> tuple[Array, Array]:
    rank = fit_rank(questions, names, stages)
    return rank, fit_confidence(*winners(questions, rank), names)


def outcome_of(questions: list[Ranked], rank: Array, confidence: Array) -> Array:
    """For each question: whether it is answerable, whether the winner is right, and its probability."""
    signals, right = winners(questions, rank)
    return np.array([[question.is_answerable for question in questions], right, expit(signals @ confidence)])


def left_out(questions: list[Ranked], names: list[str], stages: Stages) -> dict[str, Array]:
    desks = sorted({question.desk for question in questions})
    outcomes: dict[str, Array] = {}
    for fold in (desks[start::FOLDS] for start in range(FOLDS)):
        weights = fit([question for question in questions if question.desk not in fold], names, stages)
        outcomes |= {desk: outcome_of([question for question in questions if question.desk == desk], *weights) for desk in fold}
    return dict(sorted(outcomes.items()))


def describe(outcome: Array) -> str:
    answerable, right, found = outcome[0] > 0, outcome[1] > 0, outcome[2] >= FOUND
    log_loss = -np.log(np.where(right, outcome[2], 1 - outcome[2])).mean()
    return (f"top-1 {right[answerable].mean():.3f}  right and found {(right & found)[answerable].mean():.3f}  "
            f"wrong and found {(~right & found).mean():.3f}  unanswerable but found {found[~answerable].mean():.3f}  log loss {log_loss:.3f}")


def named(weights: Array, names: list[str]) -> Weights:
    pairs = weights.reshape(2, -1).T.round(3).tolist()
    return {name: pair for name, pair in zip(names, pairs, strict=True) if any(pair)}


def desks_for(stages: Stages) -> list[practice.Desk]:
    desks = [*practice.desks(), *(desk for name in SMALL_DESKS_FROM for desk in practice.small_desks(name))]
    return [desk for desk in desks if stages.method != "rerank" or desk.name in practice.UNSEEN_BY_JUDGE]


def main(arguments: list[str]) -> None:
    fits: Fits = json.loads(FIT.read_text())
    for label in [label for label in STAGES if label in arguments] or STAGES:
        stages = STAGES[label]
        names, questions = search(desks_for(stages), stages, fits)
        outcomes = left_out(questions, names, stages)
        for desk, outcome in {**outcomes, "all": np.hstack(list(outcomes.values()))}.items():
            print(f"{label:15}{desk:11}{describe(outcome)}", flush=True)
        rank, confidence = fit(questions, names, stages)
        fits[label] = {"rank": named(rank, names), "confidence": named(confidence, [*names, *EXTRA])}
    if "--dry-run" not in arguments:
        FIT.write_text(json.dumps(fits, indent=1).replace("[\n    ", "[").replace(",\n    ", ", ").replace("\n   ]", "]") + "\n")


if __name__ == "__main__":
    main(sys.argv[1:])
