"""Bytes to text, for rulebooks and spreadsheets alike."""

import json
import re
from hashlib import sha256

from . import cache
from .diagnostics import Diagnostic, RulebookError
from .source import Source, Span

ASSUMED = "cp1252"
"""The one encoding that bytes cannot prove, so that reading a file in it is a guess."""

# Any further code page takes some Western files for its own: cp1251 takes a quarter of short French and Italian ones.
_CANDIDATES = (ASSUMED, "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_LINE_END = re.compile(r"\r\n?")


def decode_text(name: str, data: bytes | str, way_out: str, stated: str = "") -> tuple[str, bool]:
    """The text with plain line ends, and whether its encoding was a guess. `way_out` is the hint if it is no text."""
    if isinstance(data, str):
        return _plain(data), False
    encoding = stated or _detect(data)
    try:
        return _plain(data.decode(encoding)), not stated and encoding == ASSUMED
    except UnicodeDecodeError as error:
        before = _plain(error.object[: error.start].decode(encoding, "replace")).split("\n")
        line, column = len(before), len(before[-1]) + 1
        span = Span(Source(name, _plain(data.decode(encoding, "replace"))), line, column, line, column + 1)
        message = f"this is not text in {f'the encoding {stated}' if stated else 'an encoding that can be recognised'}"
        raise RulebookError([Diagnostic(span, message, way_out)]) from None


def _detect(data: bytes) -> str:
    """Answers are kept between runs, since importing the detector and its models is a fifth of a game's start."""
    key = cache.key("encoding", sha256(data).hexdigest())
    if known := cache.read(key):
        return known.decode()
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_CANDIDATES, compat_names=False)
    # It names none for what looks like a binary file, as UTF-16 does that has few letters and no byte-order mark.
    encoding = found["encoding"] or json.detect_encoding(data)
    cache.write(key, encoding.encode())
    return encoding


def _plain(text: str) -> str:
    return _LINE_END.sub("\n", text.removeprefix("\ufeff"))
