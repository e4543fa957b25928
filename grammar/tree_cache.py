"""Parsed files in the cache."""

import gc
import pickle
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from typing import Any

from . import cache
from .nodes import File
from .source import Source, Span

_WORTH_KEEPING = 200
"""Characters. Smaller texts are mostly typed once, and would only push files out."""


def load(source: Source, sort: str = "tree") -> File | None:
    saved = cache.read(_key(source, sort)) if len(source.text) >= _WORTH_KEEPING else None
    if saved is None:
        return None
    with collector_paused():
        file: File = _Unpickler(saved, source).load()
    return file


def save(source: Source, file: File, sort: str = "tree") -> None:
    if len(source.text) < _WORTH_KEEPING:
        return
    saved = BytesIO()
    with suppress(RecursionError):  # a tree too deep to pickle is parsed each time
        _Pickler(saved, pickle.HIGHEST_PROTOCOL).dump(file)
        cache.write(_key(source, sort), saved.getvalue())


@contextmanager
def collector_paused() -> Iterator[None]:
    """A tree is many small objects and no cycles: looking for garbage while it grows only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _key(source: Source, sort: str) -> str:
    return cache.key(sort, source.name, source.text)


def _this_source() -> Source:
    """Stands for the source in a pickle, so that loaded spans point at the caller's own."""
    raise pickle.UnpicklingError("a tree is loaded together with its source")


class _Pickler(pickle.Pickler):
    def reducer_override(self, item: Any) -> Any:
        if type(item) is Span:
            return Span, (item.source, item.line, item.column, item.end_line, item.end_column)
        return (_this_source, ()) if type(item) is Source else NotImplemented


class _Unpickler(pickle.Unpickler):
    def __init__(self, saved: bytes, source: Source) -> None:
        super().__init__(BytesIO(saved))
        self.source = source

    def find_class(self, module: str, name: str) -> Any:
        return (lambda: self.source) if name == _this_source.__name__ else super().find_class(module, name)
