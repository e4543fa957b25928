"""Reads the `--bot` flags of a command."""

from collections.abc import Iterator, Sequence

from ...interpreter.game.bot_names import split_outside_brackets


def bot_flags(given: Sequence[str] | None) -> Iterator[tuple[str | None, str]]:
    """Each bot's seat as it is written, if it has one, and its name. A list of bots fills the seats in order."""
    for flag in given or ():
        items = split_outside_brackets(flag, ",")
        for place, item in enumerate(items, 1):
            *seat, name = split_outside_brackets(item, "=")
            yield "=".join(seat).strip() if seat else str(place) if len(items) > 1 else None, name.strip()
