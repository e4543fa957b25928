"""`bones simulate --csv`: a row for each game, written as the games are played."""

import csv
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ....interpreter import SetupError
from ....interpreter.playtest.simulation import GameRow, Setup
from .formatting import written


@contextmanager
def game_rows(path: Path, setup: Setup, swept: Sequence[str]) -> Iterator[Callable[[Setup, GameRow], None]]:
    """Yields a function that writes a row. An existing file is replaced only if the run ends without an error."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        heads = _heads(setup, swept)
        writer.writerow(heads)

        def write(setup: Setup, row: GameRow) -> None:
            bots = setup.in_seats(setup.bot_names, row.number) if setup.rotate else []
            cells: list[object] = [*(setup.rules.options[name] for name in swept), row.number + 1, row.seed, *bots]
            cells += _results(setup, row)
            writer.writerow([*map(_cell, cells), *[""] * (len(heads) - len(cells) - 1), _cell(row.failure)])

        yield write


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a temporary file, which is renamed to `path` when the block ends without an error."""
    target = Path(os.path.realpath(path))
    check_writable(path)
    scratch = target.with_name(f".writing-{os.getpid()}{target.suffix}")
    try:
        yield scratch
        scratch.replace(target)
    except OSError as error:
        raise SetupError(f"{path}: cannot write here: {error.strerror}") from None
    finally:
        if os.path.exists(scratch):
            scratch.unlink()


def check_writable(path: Path) -> None:
    if os.path.exists(path) and not os.path.isfile(path):
        raise SetupError(f"{path}: cannot write here: it is not a file")
    if not os.path.isdir(path.parent):
        raise SetupError(f"{path}: cannot write here: there is no such folder")


def refuse_to_replace(path: Path, inputs: Iterable[os.PathLike[str] | None]) -> None:
    """Protects the input files. A deck's spreadsheet is a .csv too, so tab completion easily picks it by mistake."""
    if any(each and os.path.realpath(each) == os.path.realpath(path) for each in inputs):
        raise SetupError(f"{path}: the games are played from this file, so their rows cannot go in it")


def _heads(setup: Setup, swept: Sequence[str]) -> list[str]:
    seats, rules = range(1, setup.players + 1), setup.rules
    scores = [f"score_{seat}" for seat in seats if rules.has_scores]
    bots = [f"bot_{seat}" for seat in seats if setup.rotate]
    own = ["game", "seed", *bots, "decisions", *[f"won_{seat}" for seat in seats], *scores, "ending"]
    last = ["group", "failure"] if setup.by is not None else ["failure"]
    options = [f"option.{name}" if name in own + last else str(_cell(name)) if "." in name else name for name in swept]
    metrics = [f"metric.{name}" if name in own + last + options else name for name in rules.metrics]
    return options + own + metrics + last


def _results(setup: Setup, row: GameRow) -> list[object]:
    if row.failure:
        return []
    won = [seat in row.winners for seat in range(setup.players)]
    group = [row.groups[0] if len(row.groups) == 1 else ", ".join(map(written, row.groups))] if row.groups else []
    return [row.decisions, *won, *row.scores, row.reason, *row.metrics, *group]


def _cell(value: object) -> int | str:
    """Puts an apostrophe before a text that a spreadsheet might read as a formula, a number or a date."""
    if isinstance(value, int):
        return int(value)
    text = written(value)
    return text if not text or text[0].isalpha() else f"'{text}"
