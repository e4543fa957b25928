"""Bytes to text, for rulebooks and spreadsheets alike."""

import json
import re
from hashlib import sha256

from . import cache
from .diagnostics import Diagnostic, RulebookError
from .source import Source, Span

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_CODE_PAGES = (*(f"cp{number}" for number in (874, 932, 949, *range(1250, 1259))), "gb18030", "big5hkscs", "koi8-r")
_USUAL, _LEAST_CONFIDENCE = "cp1252", 0.2
"""Below this confidence, assume Western text: on a few accented words, the detector misnames one such file in six."""
_LINE_END = re.compile(r"\r\n?")


def decode_text(name: str, data: bytes | str, hint: str, stated: str = "") -> tuple[str, str]:
    """The text with plain line ends, and its encoding if that was guessed. `hint` goes with a decoding error."""
    if isinstance(data, str):
        return _plain(data), ""
    encoding = stated or _detect(data)
    try:
        return _plain(data.decode(encoding)), "" if stated or encoding in _UNICODE else encoding
    except UnicodeDecodeError as error:
        before = _plain(error.object[: error.start].decode(encoding, "replace")).split("\n")
        line, column = len(before), len(before[-1]) + 1
        span = Span(Source(name, _plain(data.decode(encoding, "replace"))), line, column, line, column + 1)
        message = f"this is not text in {f'the encoding {stated}' if stated else 'an encoding that can be recognised'}"
        raise RulebookError([Diagnostic(span, message, hint)]) from None


def guessed_encoding_message(encoding: str, sample: str) -> str:
    """The warning about a guessed encoding. The sample lets the reader see whether the guess was right."""
    name = re.sub("^cp(?=125)", "Windows-", encoding)
    return f"this file is not Unicode, so it is read as {name}, in which this is {sample}"


def _detect(data: bytes) -> str:
    """The result is cached, since importing the detector and its models takes a fifth of a game's start-up time."""
    key = cache.key("encoding", sha256(data).hexdigest())
    if known := cache.read(key):
        return known.decode()
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_UNICODE + _CODE_PAGES, compat_names=False)
    # chardet gives no encoding for what looks binary, such as UTF-16 with few letters and no byte-order mark.
    encoding = found["encoding"] or json.detect_encoding(data)
    encoding = encoding if found["confidence"] > _LEAST_CONFIDENCE else _USUAL
    cache.write(key, encoding.encode())
    return encoding


def _plain(text: str) -> str:
    return _LINE_END.sub("\n", text.removeprefix("\ufeff"))
