"""Names as people read them, and how what they type is matched against labels."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches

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
    found = _abbreviated(folded(text), [*map(folded, labels)])
    return found or _abbreviated(_unaccented(text), [*map(_unaccented, labels)])


def nearly_matching(text: str, labels: Sequence[str]) -> list[int]:
    """Like `matching`, once each misspelt word is put right."""
    known = sorted({word for label in labels for word in _unaccented(label).split()})
    words = [
        word if any(_starts(word, whole) for whole in known) else [*get_close_matches(word, known, 1, 0.7), word][0]
        for word in _unaccented(text).split()
    ]
    return matching(" ".join(words), labels)


def _unaccented(text: str) -> str:
    text = folded(text)
    if text.isascii():
        return text
    return "".join(each for each in unicodedata.normalize("NFD", text) if not unicodedata.combining(each))


def _abbreviated(text: str, labels: Sequence[str]) -> list[int]:
    words, split = text.split(), [label.split() for label in labels]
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
