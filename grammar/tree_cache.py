"""Keeps parsed trees in the cache, as pickles."""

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
"""The fewest characters to cache. Shorter texts are mostly typed at the prompt, and would only evict files."""


def load(source: Source, sort: str = "tree") -> File | None:
    saved = cache.read(_key(source, sort)) if len(source.text) >= _WORTH_KEEPING else None
    if saved is None:
        return None
    with collector_paused():
        file: File = _TreeUnpickler(saved, source).load()
    return file


def save(source: Source, file: File, sort: str = "tree") -> None:
    if len(source.text) < _WORTH_KEEPING:
        return
    saved = BytesIO()
    with suppress(RecursionError):  # a tree too deep to pickle is parsed each time
        _TreePickler(saved, pickle.HIGHEST_PROTOCOL).dump(file)
        cache.write(_key(source, sort), saved.getvalue())


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pauses the garbage collector, which only costs time while a tree of many small, acyclic objects grows."""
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
    """A placeholder for the source in a pickle. Loading swaps in the caller's `Source`, so that spans point at it."""
    raise pickle.UnpicklingError("a tree is loaded together with its source")


class _TreePickler(pickle.Pickler):
    def reducer_override(self, item: object) -> Any:  # a recipe, or `NotImplemented`, as in the base class
        if type(item) is Span:
            return Span, (item.source, item.line, item.column, item.end_line, item.end_column)
        return (_this_source, ()) if type(item) is Source else NotImplemented


class _TreeUnpickler(pickle.Unpickler):
    def __init__(self, saved: bytes, source: Source) -> None:
        super().__init__(BytesIO(saved))
        self.source = source

    def find_class(self, module: str, name: str) -> object:
        return (lambda: self.source) if name == _this_source.__name__ else super().find_class(module, name)
