"""Finds the parts of a rulebook that a generated Python function was compiled from. See `runtime.sites`."""

from collections.abc import Mapping
from types import CodeType
from typing import cast

from ...grammar.source import Span


def spans_of(code: CodeType, namespace: Mapping[str, object]) -> list[Span]:
    """The span of the function and of each part of it. `namespace` is its globals. Ordinary Python has no spans."""
    sites = cast(list[Span], namespace.get("SITES", []))
    lines = [code.co_firstlineno, *(line for _, _, line in code.co_lines())] if sites else []
    return [sites[line] for line in lines if line and line < len(sites)]
