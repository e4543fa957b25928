"""Says why a command is silent while it compiles rules to native code, or starts again without it."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ...interpreter.playtest.engines import on_restart, while_compiling

MESSAGE = "Compiling the rules to native code. This is kept until the rules change."
RESTART = (
    "Native code cannot finish this, because the game has very large positions, a number past 2^62 or a very slow step."
    "\nPython is starting again, and is far slower. Ctrl-C stops it."
)
QUIET_SECONDS = 1.0


@contextmanager
def announcing(quiet_seconds: float) -> Iterator[None]:
    """Prints the message once, if this process spends that long on one compilation."""
    process, said = os.getpid(), threading.Event()

    def say() -> None:
        if os.getpid() == process and not said.is_set():
            said.set()
            print("\r" * sys.stderr.isatty() + MESSAGE, file=sys.stderr, flush=True)

    @contextmanager
    def waiting() -> Iterator[None]:
        timer = threading.Timer(min(quiet_seconds, threading.TIMEOUT_MAX), say)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()  # a fork that found it still running would draw a warning

    token = while_compiling.set(waiting)
    try:
        yield
    finally:
        while_compiling.reset(token)


@contextmanager
def announcing_restarts() -> Iterator[None]:
    token = on_restart.set(lambda: print("\r" * sys.stderr.isatty() + RESTART, file=sys.stderr, flush=True))
    try:
        yield
    finally:
        on_restart.reset(token)
