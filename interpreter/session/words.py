"""Names as people read them, and how what they type is matched against labels."""

import re
import unicodedata
from collections.abc import Sequence

NUMBER = re.compile(r"[+-]?\d+")


def spoken(name: str) -> str:
    """A name from the rules as people read it, with spaces for underscores."""
    return name.replace("_", " ")


def brief(text: str) -> str:
    return text if len(text) <= 60 else text[:59] + "…"


def folded(text: str) -> str:
    """The text in a form for comparing, which ignores case, spacing and underscores."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split())


def exact(text: str, labels: Sequence[str]) -> int | None:
    """The index of the label that is the whole text, if there is one."""
    if text in labels:
        return labels.index(text)
    wanted = folded(text)
    return next((place for place, label in enumerate(labels) if folded(label) == wanted), None)


def matching(text: str, labels: Sequence[str]) -> list[int]:
    """The indices of the labels that a text abbreviates, word by word, preferring those that match from the start."""
    words = folded(text).split()
    split = [folded(label).split() for label in labels]
    starting = [place for place, label in enumerate(split) if _fits(words, label[: len(words)])]
    return starting or [place for place, label in enumerate(split) if _fits(words, label)]


def _fits(words: Sequence[str], label: Sequence[str]) -> bool:
    rest = iter(label)
    return bool(words) and all(any(_starts(word, whole) for whole in rest) for word in words)


def _starts(word: str, whole: str) -> bool:
    """Whether a word abbreviates another. A number must be whole, so 1 does not abbreviate 10."""
    return whole.startswith(word) and not (word[-1].isdigit() and whole[len(word) : len(word) + 1].isdigit())


def has_numbers(labels: Sequence[str]) -> bool:
    """Whether a typed number is a label here, so that a place in the list needs a `#`."""
    return any(map(NUMBER.fullmatch, labels))
