"""Trains the default reranker to judge "does this entry answer that message?", and writes assets/judge.safetensors.

Needs a release build, and: pip install torch tokenizers safetensors huggingface_hub

The pairs are the practice desks' messages with the candidates that the search finds for them, exactly as the reranker
is shown them, and the near misses in scripts/near_misses.
What is learned is a low-rank change of each matrix, which src/models/convert adds to the downloaded
weights. Afterwards rebuild, and run fit.py and reference_outputs.py.
"""

import math
import random
import time
import unicodedata
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import practice
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

MODEL = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
REVISION = "1427fd652930e4ba29e8149678df786c240d8825"  # As in src/models/pinned.rs.
DELTA = practice.ROOT / "assets/judge.safetensors"
LAYERS, HEADS, WIDTH, FIRST_POSITION = 12, 12, 384, 2
MATRICES = ("attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense", "intermediate.dense", "output.dense")

RANK = 8
# The layers below know words rather than answers, and leaving them out saves a sixth of the time.
FIRST_TRAINED_LAYER = 4
LEARNING_RATE, WARM_UP_SHARE = 1.5e-3, 0.05
GROUPS_PER_STEP, MAX_TOKENS = 8, 224
SENTENCE_GROUP_SHARE = 0.3
# Some labels are wrong, and some entries answer in part.
LABEL_SMOOTHING = 0.02

Weights = dict[str, Tensor]


@dataclass
class Group:
    """A message with some texts. Only the first can answer it."""

    query: str
    texts: list[str]
    is_answered: bool


def groups_of(question: practice.Question, found: practice.Json, draw: random.Random) -> Iterator[Group]:
    query, right = found["model_query"], [hit for hit in found["hits"] if question.is_answered_by(hit)]
    # An entry that says the same as the right one is not wrong.
    wrong = [hit["excerpt"] for hit in found["hits"] if all(hit["group"] != own["group"] for own in right)]
    if not question.phrases and wrong:
        yield Group(query, wrong[:2], is_answered=False)
    if not right or not wrong:
        return
    best = right[0]
    # The excerpt of a long entry may lack the sentence that answers.
    if question.is_in(best["excerpt"]) or len(best["parts"]) == 1:
        yield Group(query, [best["excerpt"], *wrong[:2], *draw.sample(wrong[2:8], min(len(wrong[2:8]), 1))], is_answered=True)
    answering = [part for part in best["parts"] if question.is_in(part)]
    others = [part for part in best["parts"] if part not in answering]
    if answering and len(others) > 1 and draw.random() < SENTENCE_GROUP_SHARE:
        yield Group(query, [answering[0], others[0]], is_answered=True)


def groups_at(desks: list[practice.Desk]) -> list[Group]:
    draw = random.Random(0)
    groups: list[Group] = []
    with ThreadPoolExecutor(2) as pool:
        for desk, results in zip(desks, pool.map(lambda desk: desk.search("hybrid"), desks), strict=True):
            for question, found in zip(desk.questions, results, strict=True):
                groups += groups_of(question, found, draw)
    return groups


def near_misses() -> Iterator[Group]:
    """A line has two entries that differ in one thing, a message for each, and one that neither answers."""
    for path in sorted((practice.ROOT / "scripts/near_misses").iterdir()):
        for number, line in enumerate(path.read_text().splitlines()):
            one, other, for_one, for_other, for_neither = unicodedata.normalize("NFKC", line).split(" | ")
            yield Group(for_one, [one, other], is_answered=True)
            yield Group(for_other, [other, one], is_answered=True)
            yield Group(for_neither, [one if number % 2 else other], is_answered=False)


class Judge:
    """The network of src/models/convert/encoder.rs. Its matrices see no padding, which would double the time."""

    def __init__(self, delta: Weights | None = None) -> None:
        stored = load_file(hf_hub_download(MODEL, "model.safetensors", revision=REVISION))
        self.weights: Weights = {name.removeprefix("roberta."): tensor for name, tensor in stored.items()}
        self.tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json", revision=REVISION))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(MAX_TOKENS)
        self.delta = delta or self.no_change()

    def no_change(self) -> Weights:
        """A matrix changes by `up @ down`."""
        torch.manual_seed(0)
        names = [f"encoder.layer.{layer}.{matrix}" for layer in range(FIRST_TRAINED_LAYER, LAYERS) for matrix in MATRICES]
        delta = {}
        for name in [*names, "classifier.dense", "classifier.out_proj"]:
            outputs, inputs = self.weights[f"{name}.weight"].shape
            delta[f"{name}.weight.up"] = torch.zeros(outputs, RANK)
            delta[f"{name}.weight.down"] = torch.randn(RANK, inputs) / math.sqrt(inputs)
        return delta

    def linear(self, hidden: Tensor, name: str) -> Tensor:
        output = functional.linear(hidden, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])
        if f"{name}.weight.up" not in self.delta:
            return output
        return torch.addmm(output, hidden @ self.delta[f"{name}.weight.down"].T, self.delta[f"{name}.weight.up"].T)

    def normalize(self, hidden: Tensor, name: str) -> Tensor:
        return functional.layer_norm(hidden, (WIDTH,), self.weights[f"{name}.LayerNorm.weight"], self.weights[f"{name}.LayerNorm.bias"])

    def logits(self, pairs: list[tuple[str, str]]) -> Tensor:
        sequences = [encoding.ids for encoding in self.tokenizer.encode_batch(pairs)]
        lengths = [len(sequence) for sequence in sequences]
        words = self.weights["embeddings.word_embeddings.weight"][[token for sequence in sequences for token in sequence]]
        positions = self.weights["embeddings.position_embeddings.weight"][[FIRST_POSITION + at for length in lengths for at in range(length)]]
        hidden = self.normalize(words + positions + self.weights["embeddings.token_type_embeddings.weight"][0], "embeddings")
        for layer in range(LAYERS):
            hidden = self.layer(hidden, f"encoder.layer.{layer}", lengths, is_last=layer == LAYERS - 1)
        return self.linear(torch.tanh(self.linear(hidden, "classifier.dense")), "classifier.out_proj")[:, 0]

    def layer(self, hidden: Tensor, name: str, lengths: list[int], is_last: bool) -> Tensor:
        def by_head(tokens: Tensor, part: str, sizes: list[int]) -> list[Tensor]:
            projected = self.linear(tokens, f"{name}.attention.self.{part}")
            return [own.view(1, -1, HEADS, WIDTH // HEADS).transpose(1, 2) for own in projected.split(sizes)]

        # The classifier reads only each sequence's first token.
        asking = hidden[[sum(lengths[:at]) for at in range(len(lengths))]] if is_last else hidden
        queries = by_head(asking, "query", [1] * len(lengths) if is_last else lengths)
        each = zip(queries, by_head(hidden, "key", lengths), by_head(hidden, "value", lengths), strict=True)
        attended = torch.cat([functional.scaled_dot_product_attention(*own).transpose(1, 2).reshape(-1, WIDTH) for own in each])
        hidden = self.normalize(asking + self.linear(attended, f"{name}.attention.output.dense"), f"{name}.attention.output")
        widened = functional.gelu(self.linear(hidden, f"{name}.intermediate.dense"))
        return self.normalize(hidden + self.linear(widened, f"{name}.output.dense"), f"{name}.output")

    def loss(self, groups: list[Group]) -> Tensor:
        """Each text is judged alone, as when the right entry has been removed, and the right one must also lead."""
        logits = self.logits([(group.query, text) for group in groups for text in group.texts])
        total = torch.zeros(())
        for group, own in zip(groups, logits.split([len(group.texts) for group in groups]), strict=True):
            labels = torch.full_like(own, LABEL_SMOOTHING)
            if group.is_answered:
                labels[0] = 1 - LABEL_SMOOTHING
                total = total - own.log_softmax(0)[0]
            total = total + functional.binary_cross_entropy_with_logits(own, labels, reduction="sum") / 2
        return total / len(groups)


def train(judge: Judge, groups: list[Group]) -> None:
    """One pass, so each printed loss is of messages that the judge had not seen."""
    steps = math.ceil(len(groups) / GROUPS_PER_STEP)
    parameters = [tensor.requires_grad_() for tensor in judge.delta.values()]
    optimizer = torch.optim.AdamW(parameters, LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / (WARM_UP_SHARE * steps), 1 - step / steps))
    started, losses = time.monotonic(), []
    for step in range(steps):
        loss = judge.loss(groups[step * GROUPS_PER_STEP : (step + 1) * GROUPS_PER_STEP])
        loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        losses.append(loss.item())
        if len(losses) % 25 == 0:
            print(f"step {step + 1} of {steps}  loss {sum(losses[-25:]) / 25:.3f}  {time.monotonic() - started:.0f} s", flush=True)


def main() -> None:
    groups = groups_at([desk for desk in practice.desks() if desk.name not in practice.UNSEEN_BY_JUDGE])
    groups += near_misses()
    random.Random(0).shuffle(groups)
    print(f"{len(groups)} groups, {sum(len(group.texts) for group in groups)} pairs", flush=True)
    judge = Judge()
    train(judge, groups)
    save_file({name: tensor.detach().half() for name, tensor in judge.delta.items()}, DELTA)


if __name__ == "__main__":
    main()
