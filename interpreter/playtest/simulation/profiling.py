"""Finds the rulebook's costliest lines by sampling. Work in the runtime counts for the line that called for it."""

import dis
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import NamedTuple

from ....grammar.source import NOWHERE, Span
from ...backends.wasm import Machine
from ...runtime.sites import span_at
from .reports import ProfileReport

INTERVAL = 0.001
"""Seconds between two samples of Python's stack."""
MOST_LINES = 20

_RESUME = dis.opmap["RESUME"]


class Line(NamedTuple):
    """A line of a rulebook. Unlike a span, it is equal in every process."""

    file: str
    number: int
    text: str


Samples = Counter[Line | None]
"""How often each line was found running. `None` stands for the time outside the rules."""


@contextmanager
def sampling(machine: Machine | None, samples: Samples) -> Iterator[None]:
    """Adds to `samples` where the machine spends its time during the block, or else where this thread does."""
    if machine is not None:
        before = machine.samples.copy()
        yield
        spans = machine.samples - before
    else:
        with _sampled_stack() as spans:
            yield
    for span, count in spans.items():
        known = span.source.name != NOWHERE.source.name
        samples[Line(span.source.name, span.line, span.line_text.strip()) if known else None] += count


@contextmanager
def _sampled_stack() -> Iterator[Counter[Span]]:
    """A thread takes the samples, since Windows has no timer signals, and only a main thread gets signals."""
    spans, player, done = Counter[Span](), threading.get_ident(), threading.Event()

    def sample() -> None:
        while not done.wait(INTERVAL):
            spans[_running(sys._current_frames()[player])] += 1

    sampler, usual = threading.Thread(target=sample, daemon=True), sys.getswitchinterval()
    sys.setswitchinterval(INTERVAL / 10)
    sampler.start()
    try:
        yield spans
    finally:
        done.set()
        sampler.join()
        sys.setswitchinterval(usual)


def _running(frame: FrameType) -> Span:
    # Python often lets another thread in just as a function starts. The time that has passed was then its caller's.
    starting = frame.f_code.co_code[frame.f_lasti] == _RESUME
    return span_at(frame.f_back if starting else frame) or NOWHERE


def profile_report(samples: Samples) -> ProfileReport:
    total = samples.total()
    lines = sorted((-count, line) for line, count in samples.items() if line is not None)
    return {
        "samples": total,
        "outside_rules": samples[None] / (total or 1),
        "lines": [
            {"file": line.file, "line": line.number, "share": -count / total, "text": line.text}
            for count, line in lines[:MOST_LINES]
        ],
    }
