"""Python hears Ctrl-C only between calls into wasmtime, so a long call is made in a thread of its own."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

Result = TypeVar("Result")

TICK = 0.02


def in_a_thread(work: Callable[[], Result], each_tick: Callable[[], None] | None = None, tick: float = TICK) -> Result:
    """After Ctrl-C the thread is left to end by itself. Unlike a pool's, it does not keep the program from ending."""
    outcome = Future[Result]()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(tick)
    while not outcome.done():
        if each_tick is not None:
            each_tick()
        thread.join(tick)
    thread.join()  # a fork that found it still running would draw a warning
    return outcome.result()
