"""The ways to a game: fresh rules, a save, or edited rules under the game so far."""

import os
import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import asdict, define, evolve, field, frozen

from ....interpreter import RulebookError, RuleError, Rules, SetupError, load
from ....interpreter.game.history import Start
from ....interpreter.game.records import Record
from ....interpreter.game.resuming import open_document
from ....interpreter.game.rules import from_rulebook
from ....interpreter.game.saves import is_shallow, read_document
from ....interpreter.game.settings import settle_options
from ....interpreter.loading import load_rulebook
from ....interpreter.playtest.bots.players import bot_named
from ....interpreter.session.timeline import Timeline

_MOST_MARKS = 10_000
_DEEPEST_NOTE = 50


@frozen
class Source:
    """Where the rules came from, for `reload`."""

    name: str
    variants: Sequence[str] = ()
    options: Mapping[str, Any] = field(factory=dict)

    def anchored(self) -> "Source":
        """The same from any working folder."""
        name, *variants = (
            os.path.abspath(each) if os.path.exists(each) else each for each in (self.name, *self.variants)
        )
        return evolve(self, name=name, variants=variants)

    def load(self) -> Rules:
        return load(self.name, self.variants, self.options)

    def load_for_play(self) -> Rules:
        """Without the scenarios, unless the rules have a mistake, or a type that only a scenario settles."""
        try:
            return from_rulebook(load_rulebook(self.name, self.variants, for_play=True), self.options)
        except RulebookError:
            return self.load()


@define
class Habits:
    """How a game is being played. Only the bots go into a save that is handed on."""

    bots: dict[int, str] = field(factory=dict)
    author: bool = False
    real_dice: bool = False
    skip_forced: bool = False
    checking: bool = True
    source: Source | None = None
    real_draws: bool = False

    def noted(self, whole: bool) -> Record:
        bots = {"bots": {str(seat): name for seat, name in self.bots.items()}}
        return asdict(self) | bots if whole else bots

    @classmethod
    def from_notes(cls, notes: Any, players: int, whole: bool) -> "Habits":
        """Notes that make no sense are ignored: the game matters more."""
        try:
            bots = {int(seat): str(name) for seat, name in notes["bots"].items() if 0 <= int(seat) < players}
            if not whole:
                return cls(bots)
            found = notes["source"]
            source = found and Source(str(found["name"]), list(map(str, found["variants"])), dict(found["options"]))
            flags = (bool(notes[name]) for name in ("author", "real_dice", "skip_forced", "checking"))
            habits = cls(bots, *flags)  # type: ignore[arg-type]
            return evolve(habits, source=source or None, real_draws=bool(notes.get("real_draws")))
        except (AttributeError, LookupError, TypeError, ValueError):
            return cls()


@define
class Opening:
    timeline: Timeline
    habits: Habits
    notes: Record = field(factory=dict)
    """What else the save had to say, such as the fault that comes next."""
    problems: list[str] = field(factory=list)
    replaces: Path | None = None
    """The journal that this game's own takes over from."""


def fresh(rules: Rules, players: int | None, seed: int | None, scenario: str | None, habits: Habits) -> Opening:
    if scenario is not None:
        rules, players = rules.for_scenario(scenario)
        seed, habits = seed or 0, evolve(habits, author=True, checking=False)
    seed = secrets.randbits(48) if seed is None else seed
    start = Start(rules.players[0] if players is None else players, rules.options, seed, scenario)
    return Opening(Timeline(rules, start, habits.checking), habits)


def saved(path: Path, checking: bool, own: bool = False) -> Opening:
    """Only the user's `own` autosave may name files or lift secrecy."""
    opening = _opened(read_document(path), str(path), None, checking, own)
    opening.replaces = path if own and not opening.problems else None
    state = opening.timeline.state
    if not own and state.frame is not None and state.seat in opening.habits.bots:
        opening.problems.append("This save gives the next choice to a bot.")
    return opening


def reloaded(timeline: Timeline, habits: Habits, source: Source, notes: Record) -> Opening:
    """Options that were left alone follow the new defaults."""
    old, defaults = timeline.rules.options, settle_options(timeline.rules.compiled, {})
    changed = {name: value for name, value in old.items() if value != defaults[name] or name in source.options}
    rules = evolve(source, options={}).load()
    rules = rules.with_options({name: value for name, value in changed.items() if name in rules.options})
    habits = evolve(habits, source=source, bots=dict(habits.bots))
    _fit_bots(rules, habits, own=True)
    if not timeline.moments:
        return fresh(rules, timeline.start.players, timeline.start.seed, timeline.start.scenario, habits)
    opening = _opened(timeline.document(notes), source.name, rules, habits.checking, False)
    opening.habits = habits
    return opening


def _opened(document: Record, name: str, rules: Rules | None, checking: bool, own: bool) -> Opening:
    game, problem = open_document(document, name, rules=rules)
    notes, problems = dict(game.notes), [problem] if problem else []
    habits = Habits.from_notes(notes.pop("play", None), game.players, own)
    problems += _fit_bots(game.rules, habits, own)
    habits.checking &= checking and game.start.scenario is None
    habits.author |= game.start.scenario is not None
    steps = [entry if isinstance(entry, dict) else {} for entry in document["steps"]]
    try:
        timeline = Timeline.of(game, steps, habits.checking)
    except RuleError as error:
        if not habits.checking:
            raise
        habits.checking = False
        timeline = Timeline.of(game, steps, False)
        problems.append(f"Invariants are not being checked, since one of them fails to run:\n{error}")
    marks = notes.pop("undone_after_seeing", None)
    if isinstance(marks, list):
        timeline.marks = [max(0, min(mark, len(timeline.moments))) for mark in marks[:_MOST_MARKS] if type(mark) is int]
    return Opening(timeline, habits, notes if is_shallow(notes, _DEEPEST_NOTE) else {}, problems)


def _fit_bots(rules: Rules, habits: Habits, own: bool) -> list[str]:
    """A bot that has gone gives way to `random`, and someone else's save does not say how long a search may think."""
    problems = []
    for seat, name in habits.bots.items():
        parts = name[:200].split(":")
        habits.bots[seat] = ":".join(part for part in parts if own or not part.isdecimal())
        try:
            bot_named(rules, habits.bots[seat])
        except SetupError:
            habits.bots[seat] = "random"
            problems.append(f"There is no bot '{name[:60]}', so `random` plays for Player {seat + 1}.")
    return problems
