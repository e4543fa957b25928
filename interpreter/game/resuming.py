"""Opens a save by playing its steps again."""

import warnings
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from ...grammar.diagnostics import RulebookError
from ..loading.packing import unpack
from ..loading.rulebook import EDITION
from ..runtime.errors import RuleError
from ..runtime.model import State, Watcher
from ..runtime.simultaneous import waiting_seats
from .errors import IllegalChoice, SaveError, SetupError
from .game import Game
from .history import Act, Edit, Past, Pending, Redeal, Reseed, Start, TurnTo, Unoffered, steps_of
from .records import Diverged, Record, digest, find_move, follow
from .replay import take
from .rules import Rules, from_bundle, from_rulebook
from .saves import FORMAT, is_shallow, read_document

_DEEPEST_VALUE = 100


class SaveWarning(UserWarning):
    """A save opened, but not at its last step."""


class Opened(NamedTuple):
    game: Game
    warning: str = ""
    """It is empty unless the game had to stop before the save's last step."""
    cause: str = ""
    """The part of the warning that says why the next step could not be taken."""


def resume(path: str | PathLike[str], *, check: bool = False, watcher: Watcher | None = None) -> Game:
    """The saved game. If its steps stop fitting, it opens at the last good one, with a `SaveWarning`."""
    game, problem, _ = open_document(read_document(Path(path)), str(path), check=check, watcher=watcher)
    if problem:
        warnings.warn(problem, SaveWarning, stacklevel=2)
    return game


def open_document(
    saved: Record, name: str, *, check: bool = False, watcher: Watcher | None = None, rules: Rules | None = None
) -> Opened:
    """Replays a save, by `rules` if given and otherwise by the rules that it holds. `name` is for messages."""
    try:
        own_rules, edition = rules is None, _edition(saved, name)
        rules = _in_edition(rules, edition) if rules else _own_rules(saved)
        start = Start(saved["players"], rules.options, saved["seed"] + 0, saved["scenario"])
        steps, luck, notes = list(saved["steps"]), int(saved.get("luck", "-1"), 16), dict(saved.get("notes", {}))
        if not isinstance(start.seed, int) or not (
            start.scenario is None or start.scenario in rules.compiled.scenarios
        ):
            raise ValueError
        state = rules.initial_state(start.players).clone()
    except (RulebookError, SetupError) as error:
        raise SaveError(f"{name}: the rules in this save do not load:\n{error}") from None
    except (AttributeError, LookupError, TypeError, ValueError):
        raise SaveError(f"{name}: this save is damaged: a part of it is missing or of the wrong sort") from None
    state.checking, state.watcher = check, watcher
    past, state, problem = _play(rules, start, state, steps, own_rules)
    if past is None:
        raise SaveError(f"{name}: this save cannot be opened: {problem or 'it has no steps'}")
    game = Game(rules, start, state, past, notes)
    if problem:
        game.state = rules.replayer.state_at(past, check)
        game.state.watcher = watcher
        warning = f"{name}: opened at step {len(steps_of(past))} of {len(steps)}, since after that {problem}"
        return Opened(game, warning, problem)
    if own_rules and 0 <= luck < 2**64 and luck != state.luck:
        game.act(Reseed(luck))
    return Opened(game)


def _own_rules(saved: Record) -> Rules:
    if saved["rulebones_save"] < FORMAT:
        from .format_1.migration import to_format_2  # only old saves need it

        saved = to_format_2(saved)
    return from_bundle(unpack(saved["rules"]), saved["options"])


def _in_edition(rules: Rules, edition: int) -> Rules:
    """A game keeps the edition of the language that it began with, even when it goes on under other rules."""
    rulebook = rules.rulebook
    if rulebook.bundle.edition == edition:
        return rules
    rulebook = evolve(rulebook, bundle=evolve(rulebook.bundle, edition=edition))
    return from_rulebook(rulebook, rules.given)


def _edition(saved: Record, name: str) -> int:
    edition = saved["rules"]["edition"] if saved["rulebones_save"] > 1 else 1
    if type(edition) is not int or edition < 1:
        raise ValueError
    if edition > EDITION:
        raise SaveError(f"{name}: this save is from a newer Rulebones (edition {edition}). Upgrade to open it.")
    return edition


def _play(
    rules: Rules, start: Start, state: State, steps: Iterable[Record], digests: bool
) -> tuple[Past | None, State, str]:
    """Plays the steps for as long as they fit. Gives the history and state reached, and why it stopped if it did."""
    past: Past | None = None
    for entry in steps:
        try:
            act = start if past is None else _act(state, entry)
            if isinstance(act, Redeal):
                watcher, link = state.watcher, Past(past, act)
                state = take(rules.engine, state, link)
                state.watcher = watcher
            else:
                link = Past(past, follow(rules.engine, state, act, entry))
            if digests and "digest" in entry and entry["digest"] != digest(state):
                raise Diverged("the game is not as it was when it was saved")
        except Diverged as error:
            return past, state, str(error)
        except (RuleError, RulebookError, IllegalChoice) as error:
            return past, state, f"the rules fail:\n{error}"
        except (AttributeError, LookupError, TypeError, ValueError):
            return past, state, "a step is damaged"
        past = link
    return past, state, ""


def _act(state: State, entry: Record) -> Act:
    """The act that a saved step stands for in this state."""
    if "luck" in entry:
        return Reseed(int(entry["luck"], 16) % 2**64)
    if "redeal" in entry:
        seat, seed = map(int, entry["redeal"])
        return Redeal(range(len(state.players)).index(seat), seed)
    if state.frame is None:
        raise Diverged("the game is already over")
    if "seat" in entry:
        if type(entry["seat"]) is not int:
            raise ValueError
        if entry["seat"] not in waiting_seats(state):
            raise Diverged(f"Player {entry['seat'] + 1} is no longer asked")
        return TurnTo(entry["seat"])
    if "unoffered" in entry:
        return Unoffered(dict(entry["unoffered"]))
    if "pending" in entry:
        choice, chance = entry["pending"]["choice"], entry["pending"]["chance"]
        if not (isinstance(choice, dict) and isinstance(chance, list) and is_shallow([choice, chance], _DEEPEST_VALUE)):
            raise ValueError
        return Pending(choice, tuple(chance))
    return Edit(str(entry["edit"])) if "edit" in entry else find_move(state, entry["choice"])
