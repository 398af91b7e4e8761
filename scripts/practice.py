"""The practice desks in scripts/desks, and what the release build's search makes of their questions.

All of them are model-written and model-labelled. The judge is trained on some, and the probability is fitted on the
others, where the judge is no surer than it will be at a real desk.
"""

import csv
import json
import os
import random
import subprocess
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BINARY = os.environ.get("ZHISAO_BIN", str(ROOT / "target/release/zhisao"))
FOLDERS = ROOT / "scripts/desks"
# Each desk keeps its home, so that its entries are embedded only once.
SCRATCH = ROOT / "target/practice"
CANDIDATES = 24  # As in src/index/find.rs.
MAX_ELLIPTIC_CHARS, MAX_ELLIPTIC_WORDS, MAX_CONTEXT_CHARS = 16, 7, 80  # As in src/dialogue/follow_up.rs.
STRANGERS = 12
SMALL_DESK_SIZES = (1, 1, 2, 3, 5, 8, 14)

UNSEEN_BY_JUDGE = {
    "airline", "canteen", "checkup", "cinema", "ebike", "ferry", "guild", "gym", "harbour", "hosting", "hotel", "itdesk",
    "league", "lifts", "mining", "museum", "printer", "studio", "study", "support", "wallet",
}

Json = dict[str, Any]


@dataclass(frozen=True)
class Question:
    text: str
    phrases: tuple[str, ...] = ()  # A right entry holds one of them. There are none if the desk has no answer.
    document: str | None = None
    earlier: tuple[str, ...] = ()

    def is_in(self, text: str) -> bool:
        return any(squeezed(phrase) in squeezed(text) for phrase in self.phrases)

    def is_answered_by(self, hit: Json) -> bool:
        return self.is_in(hit["text"]) and self.document in (None, Path(hit["file"]).stem)


@dataclass(frozen=True)
class Desk:
    name: str
    questions: list[Question]
    docs: Path | None = None  # None for a bundled assistant.
    prepared: Path | None = None
    variant: str = ""

    def search(self, method: str, files: dict[str, str] | None = None) -> list[Json]:
        """What `search --explain` says of each question. `files` are laid into the desk's home first."""
        for name, text in {"config/retrieval.yaml": "", **(files or {})}.items():
            (self.home() / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home() / name).write_text(text)
        if self.prepared:
            self.run("prepare", "--import", str(self.prepared))
        return self.ask(list(self.requests()), "--explain", "-k", str(CANDIDATES), "--method", method)

    def requests(self) -> Iterator[Json]:
        """Each question as a conversation would hand it to the search, with the scope and the file that came before."""
        earlier = [{"query": " ".join(question.earlier)} for question in self.questions if question.earlier]
        before = iter(self.ask(earlier, "--method", "keyword") if earlier else [])
        for question in self.questions:
            if not question.earlier:
                yield {"query": question.text}
                continue
            found, text = next(before), question.text
            context = question.earlier[-1]
            for name in found["scope"]:
                context = context.replace(name, "")
            is_short = len(text.split()) <= MAX_ELLIPTIC_WORDS if text.isascii() else len(text) <= MAX_ELLIPTIC_CHARS
            yield {
                "query": " ".join([*found["scope"], text]),
                "context": context[:MAX_CONTEXT_CHARS] if is_short else "",
                "after": found["hits"][0]["file"] if found["hits"] else None,
            }

    def ask(self, requests: list[Json], *arguments: str) -> list[Json]:
        lines = "".join(json.dumps(request) + "\n" for request in requests)
        return [json.loads(line) for line in self.run("search", "--jsonl", *arguments, stdin=lines).split("\n") if line]

    def run(self, *arguments: str, stdin: str = "") -> str:
        desk = ["--docs", str(self.docs)] if self.docs else ["--assistant", self.name]
        command = [BINARY, "--home", str(self.home()), *desk, *arguments]
        return subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stdout

    def home(self) -> Path:
        return SCRATCH / "homes" / (self.name + self.variant)


def squeezed(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).lower().split())


def read_lines(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_text().splitlines() if line.strip()]


def questions_at(folder: Path) -> list[Question]:
    cases = read_lines(folder / "conversations.jsonl")
    scopes = [names[0] for case in cases if case["expect"] == "ask" for names in case["must"]]
    questions = []
    for at, case in enumerate(case for case in cases if case["expect"] != "ask" and len(case["must"]) <= 1):
        *earlier, text = case["messages"]
        # People name their model or branch whether or not the answer depends on it.
        is_unscoped = case["kind"] in ("faq", "prose", "version") and not any(squeezed(name) in squeezed(text) for name in scopes)
        if scopes and at % 2 and is_unscoped:
            text = f"{scopes[at % len(scopes)]} {text}"
        questions.append(Question(text, tuple(phrase for group in case["must"] for phrase in group), case.get("doc"), tuple(earlier)))
    return questions


def with_strangers(desk: Desk) -> Desk:
    """Adds messages that have nothing to do with the desk."""
    is_english = desk.questions[0].text.isascii()
    texts = [text for text in (ROOT / "scripts/off_topic.txt").read_text().splitlines() if text.isascii() == is_english]
    return replace(desk, questions=desk.questions + [Question(text) for text in random.Random(desk.name + desk.variant).sample(texts, STRANGERS)])


def desks() -> Iterator[Desk]:
    """A desk that has prepared wordings comes twice, with half of its questions each time."""
    for folder in sorted(FOLDERS.iterdir()):
        desk = with_strangers(Desk(folder.name, questions_at(folder), folder / "docs"))
        if (folder / "prepared.jsonl").exists():
            yield replace(desk, questions=desk.questions[::2])
            yield replace(desk, questions=desk.questions[1::2], prepared=folder / "prepared.jsonl", variant="+prepared")
        else:
            yield desk
    for name in ("support", "study"):
        lines = read_lines(ROOT / f"assets/questions/{name}.jsonl")
        yield with_strangers(Desk(name, [Question(line["question"], tuple(line["answers"])) for line in lines]))


def small_desks(name: str) -> Iterator[Desk]:
    """A few rows of a desk's sheet each, which are asked their own questions and those of the rows around them."""
    with (FOLDERS / name / "docs/faq.csv").open(newline="") as file:
        header, *rows = csv.reader(file)
    questions, draw = questions_at(FOLDERS / name), random.Random(name)
    for number, size in enumerate(SMALL_DESK_SIZES):
        start = draw.randrange(len(rows) - 2 * size)
        near = rows[start : start + 2 * size + 1]
        kept = draw.sample(near, size)
        docs = SCRATCH / "small" / f"{name}{number}"
        docs.mkdir(parents=True, exist_ok=True)
        with (docs / "faq.csv").open("w", newline="") as file:
            csv.writer(file).writerows([header, *kept])
        asked = [question for question in questions if any(question.is_in(row[-1]) for row in near)]
        labelled = [question if any(question.is_in(row[-1]) for row in kept) else Question(question.text) for question in asked]
        yield with_strangers(Desk(name, draw.sample(labelled, min(len(labelled), 20)), docs, variant=f"+small{number}"))
