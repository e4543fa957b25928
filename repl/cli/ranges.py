"""Reads the values that a flag such as `--sweep` gives to options and cards' numbers."""

import re
from collections.abc import Iterable, Sequence

from ...interpreter import Rules, SetupError
from ...interpreter.game.settings import names_a_number
from .arguments import split_setting

Values = Sequence[int | str]


def read_ranges(
    rules: Rules, texts: Iterable[str], fixed: Iterable[str] = (), flag: str = "--sweep"
) -> dict[str, Values]:
    """The values for each setting, by its standard name. `fixed` has the names that `--set` has given values.

    `NAME=A..B` gives a `range`, `NAME=A,B,C` a list of texts, and an option's name alone all that it can take.
    """
    found: dict[str, Values] = {}
    taken = {rules.setting_name(name) for name in fixed}
    for text in texts:
        written, values = split_setting(text)
        name = rules.setting_name(written)
        if name in found or name in taken:
            what = "option" if name in rules.compiled.options else "number"
            raise SetupError(f"the {what} '{name}' is given twice: give it to {flag} once, and leave it out of --set")
        if other := next((each for each in [*found, *taken] if _hides(rules, name, each, each in found)), None):
            raise SetupError(f"'{name}' and '{other}' reach the same number. Name each row by itself.")
        found[name] = _values(rules, name, values or "")
        if not found[name]:
            raise SetupError(f"{flag} takes NAME=A..B, from low to high, or NAME=A,B,C, not {text!r}")
    return found


def _hides(rules: Rules, name: str, other: str, other_varies: bool) -> bool:
    """Whether two settings get in each other's way. One row may vary while the rest of its name are held fixed."""
    if not (names_a_number(name) and names_a_number(other)):
        return False
    ours, theirs = (rules.engine.card_numbers.find(each).places.items() for each in (name, other))
    return not ours.isdisjoint(theirs) and (other_varies or theirs <= ours)


def _values(rules: Rules, name: str, written: str) -> Values:
    if ends := re.fullmatch(r"(-?\d{1,19})\s*\.\.\s*(-?\d{1,19})", written):
        return range(int(ends[1]), int(ends[2]) + 1)
    if not written:
        return rules.option_values(name)
    return [part.strip() for part in written.split(",") if part.strip()]
