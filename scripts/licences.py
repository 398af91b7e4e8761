"""Writes the licences of what a release archive holds: licences.py TARGET FILE [--models]"""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

MODELS = """The folder `models` holds these two models, changed as follows: their weights are rounded to 8-bit integers, and their
vocabularies are cut down to Chinese, English and single characters. The second has also been trained further.
Both are under the Apache License 2.0, below.

https://huggingface.co/sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
https://huggingface.co/cross-encoder/mmarco-mMiniLMv2-L12-H384-v1

"""
RULE = "\n\n" + "=" * 79 + "\n"


def cargo(*arguments: str) -> str:
    return subprocess.run(["cargo", *arguments, "--locked"], stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def licence_texts(target: str) -> dict[str, list[str]]:
    """Each distinct text, with the linked libraries that come under it."""
    tree = cargo("tree", "--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none")
    linked = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    users = defaultdict(list)
    for package in json.loads(cargo("metadata", "--format-version", "1", "--filter-platform", target))["packages"]:
        name = f"{package['name']} v{package['version']}"
        if name not in linked or package["source"] is None:
            continue
        files = [path for path in sorted(Path(package["manifest_path"]).parent.rglob("*"))
                 if path.is_file() and path.name.upper().startswith(("LICEN", "COPYING", "NOTICE")) and path.suffix != ".rs"]
        texts = [path.read_text(encoding="utf-8", errors="replace").strip() for path in files]
        for text in texts or ["These come with no licence file, and name their licence as above."]:
            users[text].append(f"{name} ({package['license']}) {', '.join(package['authors'])}".strip())
    return users


def main(target: str, file: str, *flags: str) -> None:
    users = licence_texts(target)
    if "--models" in flags:
        written = MODELS + next(text for text in users if text.startswith("Apache License") and "[name of copyright owner]" in text)
    else:
        written = RULE.join("\n".join(names) + "\n\n" + text for text, names in users.items())
    Path(file).write_text(written + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
