"""Names as people read them, and how what they type is matched against labels."""

import re
import unicodedata
from collections.abc import Sequence

NUMBER = re.compile(r"[+-]?\d+")


def spoken(name: str) -> str:
    return name.replace("_", " ")


def brief(text: str) -> str:
    return text if len(text) <= 60 else text[:59] + "…"


def folded(text: str) -> str:
    """Without differences of case, spacing or underscores."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split())


def exact(text: str, labels: Sequence[str]) -> int | None:
    if text in labels:
        return labels.index(text)
    wanted = folded(text)
    return next((place for place, label in enumerate(labels) if folded(label) == wanted), None)


def matching(text: str, labels: Sequence[str]) -> list[int]:
    """The labels that a text abbreviates, word by word. Those that match from their first word are preferred."""
    words = folded(text).split()
    split = [folded(label).split() for label in labels]
    starting = [place for place, label in enumerate(split) if _fits(words, label[: len(words)])]
    return starting or [place for place, label in enumerate(split) if _fits(words, label)]


def _fits(words: Sequence[str], label: Sequence[str]) -> bool:
    rest = iter(label)
    return bool(words) and all(any(_starts(word, whole) for whole in rest) for word in words)


def _starts(word: str, whole: str) -> bool:
    """1 is not the start of 10."""
    return whole.startswith(word) and not (word[-1].isdigit() and whole[len(word) : len(word) + 1].isdigit())


def has_numbers(labels: Sequence[str]) -> bool:
    """Whether a typed number is a label here, so that a place in the list needs a `#`."""
    return any(map(NUMBER.fullmatch, labels))
