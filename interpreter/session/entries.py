"""Finds the choices that a typed entry means: a number, a label, part of a label, or a list of those."""

import re
from collections.abc import Sequence

from ...grammar.diagnostics import did_you_mean
from ..game.game import Game
from ..runtime.asking import taken_so_far
from ..runtime.loop import advance
from ..runtime.model import DONE, Move, State
from .errors import NoSuchChoice, Refused
from .words import NUMBER, brief, exact, folded, has_numbers, matching, nearly_matching

_NAMED = 6
_MOST_COMPARED = 2000
_REPEAT = re.compile(r"(.+) [x×](\d{1,4})")  # noqa: RUF001
_TWIN = re.compile(r" \(\d+\)$")


def _the_number(text: str, labels: Sequence[str]) -> int:
    numbers = {int(label): place for place, label in enumerate(labels) if NUMBER.fullmatch(label) and len(label) < 30}
    if len(text) < 30 and int(text) in numbers:
        return numbers[int(text)]
    raise Refused(f"{brief(text)} is not a choice. Type one of the numbers offered, or # and a place in the list.")


def _suggestion(text: str, labels: Sequence[str]) -> str:
    near = nearly_matching(text, labels)
    return f"Did you mean '{labels[near[0]]}'?" if len(near) == 1 else did_you_mean(text, labels)


def _one_choice(text: str, labels: Sequence[str]) -> int:
    if (place := exact(text, labels)) is not None:
        return place
    if NUMBER.fullmatch(text) and has_numbers(labels):
        return _the_number(text, labels)
    digits = text.removeprefix("#")
    if digits.isdecimal():
        if len(digits) > 9 or not 1 <= int(digits) <= len(labels):
            raise Refused(f"There is no such choice: they go from 1 to {len(labels)}.")
        return int(digits) - 1
    found = matching(text, labels)
    if not found:
        raise NoSuchChoice(f"'{brief(text)}' is not a choice.", _suggestion(brief(text), labels[:_MOST_COMPARED]))
    if any(_TWIN.sub("", labels[place]) != labels[found[0]] for place in found[1:]):
        named = " | ".join(f"{place + 1}) {labels[place]}" for place in found[:_NAMED])
        raise Refused(f"'{brief(text)}' could be {len(found)} choices: {named}{' | …' * (len(found) > _NAMED)}")
    return found[0]


def choices_meant(game: Game, text: str) -> list[int]:
    """The indices of the choices to make, in order. There are several if the entry lists several items to take."""
    labels = game.choices.labels
    if taken_so_far(game.state) is None or exact(text, labels) is not None:
        return [_one_choice(text, labels)]
    parts = _parts(text, labels)
    if not parts:
        raise Refused("Name at least one choice.")
    return _several(game, parts, whole=len(parts) > 1 and not text.endswith(","))


def _parts(text: str, labels: Sequence[str]) -> list[str]:
    numbers = all(NUMBER.fullmatch(word.removeprefix("#")) for word in text.split())
    parts: list[str] = []
    for part in filter(None, map(str.strip, text.split(None if numbers else ","))):
        repeat = _REPEAT.fullmatch(part) if exact(part, labels) is None else None
        parts += [repeat[1]] * int(repeat[2]) if repeat else [part]
        if len(parts) > 100_000:
            raise Refused("That is too many.")
    return parts


def _several(game: Game, parts: Sequence[str], whole: bool) -> list[int]:
    """The indices that take each part in turn. If the list is `whole`, they end with `done` where that is needed.

    The parts refer to the choices as they are numbered now, though each choice renumbers the rest. They are tried on a
    copy of the game, so a list with a mistake takes nothing.
    """
    labels, first = game.choices.labels, game.state.moves
    taking = taken_so_far(game.state)
    taken, fewest, most = (taking.taken, taking.fewest, taking.most) if taking else ((), 0, 0)
    trial, places = game.clone(), list[int]()
    for count, part in enumerate(parts):
        wanted = _one_choice(part, labels) if folded(part) != "done" or not count else None
        if count and not is_mid_list(trial.state, game.state.seat):
            if wanted is None or first[wanted] is DONE:
                return places
            raise Refused(f"That is too many: you can take {min(most - len(taken), count)} here.")
        places.append(
            _place_now(trial, DONE if wanted is None else first[wanted], "done" if wanted is None else labels[wanted])
        )
        if whole or count + 1 < len(parts):
            advance(trial.state, trial.state.moves[places[-1]])
    if whole and is_mid_list(trial.state, game.state.seat) and len(taken) + len(places) >= fewest:
        places.append(len(trial.state.moves) - 1)
    return places


def is_mid_list(state: State, seat: int) -> bool:
    """Whether the waiting decision continues a list of which this seat has taken some items."""
    taking = taken_so_far(state)
    return bool(taking and taking.taken) and state.seat == seat


def _place_now(game: Game, move: Move, label: str) -> int:
    """The move's current index. Identical things are offered once, so its label may now stand for another copy."""
    if move in game.state.moves:
        return game.state.moves.index(move)
    if (place := exact(label, game.choices.labels)) is None:
        raise Refused("That is too few." if move is DONE else f"There is no other '{label}' to take.")
    return place
