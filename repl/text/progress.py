"""Progress bars."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic

_SECONDS_UNSHOWN = 0.5
_SECONDS_BETWEEN_UPDATES = 0.1


@contextmanager
def progress_bar(total: int, doing: str = "Playing") -> Iterator[Callable[[int], None]]:
    """Yields a function to call with how many are done. The bar is shown only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (doing, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    # Automatic refreshing would start a thread, and workers can be forked only while there is none.
    with Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True) as bar:
        task = bar.add_task("", total=total)
        yield lambda done: bar.update(task, completed=done, refresh=True)


@contextmanager
def progress_if_long(doing: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to call with how many are done, and of how many. The bar appears once the work proves long."""
    due, bars = monotonic() + _SECONDS_UNSHOWN, dict[int, Callable[[int], None]]()

    def report(done: int, total: int) -> None:
        nonlocal due, bars
        if monotonic() >= due:
            if total not in bars:  # a new stage of the work has begun
                stack.close()
                bars = {total: stack.enter_context(progress_bar(total, doing))}
            bars[total](done)
            due = monotonic() + _SECONDS_BETWEEN_UPDATES

    with ExitStack() as stack:
        yield report


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """Yields a function to call with a line that tells how far some work of unknown length has come."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    due = monotonic() + _SECONDS_UNSHOWN

    def show(line: str) -> None:
        nonlocal due
        if monotonic() >= due:
            live.update(Text(line), refresh=True)
            due = monotonic() + _SECONDS_BETWEEN_UPDATES

    with Live(console=Console(stderr=True), auto_refresh=False, transient=True) as live:
        yield show
