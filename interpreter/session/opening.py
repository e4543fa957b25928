"""The ways to open a game: start a new one, read a save, or replay the game so far under edited rules."""

import secrets
from collections.abc import Collection

from attrs import asdict, define, evolve, field

from ..game.bot_names import split_outside_brackets
from ..game.errors import SetupError
from ..game.history import Start
from ..game.records import Json, Record
from ..game.resuming import open_document
from ..game.rules import Rules
from ..game.saves import is_shallow
from ..game.settings import settle_options
from ..runtime.errors import RuleError
from .seats import BotFinder
from .timeline import Timeline

_MOST_MARKS = 10_000
_DEEPEST_NOTE = 50
_LONGEST_MESSAGE = 5000


@define
class Preferences:
    """How a game is played, apart from its rules. A save keeps only the bots, and an autosave keeps everything."""

    bots: dict[int, str] = field(factory=dict)
    """Each bot's name, by seat."""
    author: bool = False
    """Whoever has the controls sees every secret."""
    real_dice: bool = False
    real_draws: bool = False
    skip_forced: bool = False
    """A decision with one choice plays itself."""
    checking: bool = True
    """Invariants are checked."""
    luck_key: str = ""
    """A secret that decides the rolls and draws together with the seed, so that they cannot be predicted."""
    table: Record = field(factory=dict)
    """What a table in the browser needs in order to resume, such as its links. Other front ends only keep it."""

    def as_notes(self, own: bool) -> Record:
        bots = {"bots": {str(seat): name for seat, name in self.bots.items()}}
        return {name: value for name, value in asdict(self).items() if value not in ("", {})} | bots if own else bots

    @classmethod
    def from_notes(cls, notes: Json, players: int, own: bool) -> "Preferences":
        """Reads preferences from a save's notes. Damaged notes give the defaults, so that the game still opens."""
        try:
            bots = {int(seat): str(name) for seat, name in notes["bots"].items() if 0 <= int(seat) < players}
            if not own:
                return cls(bots)
            flags = {name: bool(notes[name]) for name in ("author", "real_dice", "skip_forced", "checking")}
            key, table = str(notes.get("luck_key", "")), dict(notes.get("table", {}))
            return cls(bots, real_draws=bool(notes.get("real_draws")), luck_key=key, table=table, **flags)
        except (AttributeError, LookupError, TypeError, ValueError):
            return cls()


@define
class Opening:
    """A game that is ready for a `Session`. Its preferences may still be changed."""

    timeline: Timeline
    preferences: Preferences
    notes: Record = field(factory=dict)
    """The save's other notes, such as a message about the failure that it reproduces."""
    problems: list[str] = field(factory=list)
    stopped_by: str = ""
    """Why a replay stopped before its last step, if it did."""

    @classmethod
    def new(
        cls,
        rules: Rules,
        players: int | None = None,
        seed: int | None = None,
        scenario: str | None = None,
        preferences: Preferences | None = None,
    ) -> "Opening":
        preferences = preferences or Preferences()
        if scenario is not None:
            rules, players = rules.for_scenario(scenario)
            seed, preferences = seed or 0, evolve(preferences, author=True, checking=False)
        seed = secrets.randbits(48) if seed is None else seed
        start = Start(rules.players[0] if players is None else players, rules.options, seed, scenario)
        return cls(Timeline(rules, start, preferences.checking), preferences)

    @classmethod
    def saved(
        cls, document: Record, name: str, find_bot: BotFinder, *, checking: bool = True, own: bool = False
    ) -> "Opening":
        """Opens a save's JSON, which error messages call `name`.

        Set `own` only for the user's own autosave, since its preferences are then trusted and may reveal every secret.
        """
        opening = _replayed(document, name, None, checking, own)
        opening.problems += _fit_bots(opening.rules, opening.preferences, find_bot, own)
        if not own and any(seat in opening.preferences.bots for seat in opening.timeline.game.waiting):
            opening.problems.append("This save gives the next choice to a bot.")
        return opening

    @property
    def rules(self) -> Rules:
        return self.timeline.rules

    @property
    def players(self) -> int:
        return self.timeline.start.players

    @property
    def scenario(self) -> str | None:
        return self.timeline.start.scenario

    @property
    def remarks(self) -> list[str]:
        """What the players should read before they go on. If there is anything, play starts held."""
        message = self.notes.get("message")
        return [*self.problems, *([message[:_LONGEST_MESSAGE]] if isinstance(message, str) else [])]


def with_options_of(old: Rules, new: Rules, chosen: Collection[str]) -> Rules:
    """The new rules, with each old option that was `chosen` or differed from its default."""
    defaults = settle_options(old.compiled, {})
    changed = {name: value for name, value in old.options.items() if value != defaults.get(name) or name in chosen}
    return new.with_options({name: value for name, value in changed.items() if new.has_setting(name)})


def reloaded(
    old: Timeline, notes: Record, preferences: Preferences, rules: Rules, name: str, find_bot: BotFinder
) -> Opening:
    """Replays the game under other rules, as far as the first step that they do not allow."""
    preferences = evolve(preferences, bots=dict(preferences.bots))
    _fit_bots(rules, preferences, find_bot, own=True)
    if not old.moments:
        return Opening.new(rules, old.start.players, old.start.seed, old.start.scenario, preferences)
    opening = _replayed(old.document(notes), name, rules, preferences.checking, own=False)
    opening.problems += _fit_bots(opening.rules, opening.preferences, find_bot, own=False)
    opening.preferences, fitting = preferences, len(opening.timeline.moments)
    if any(moment.revealing for moment in old.moments[fitting:]):
        opening.timeline.marks.append(fitting)
    return opening


def _replayed(document: Record, name: str, rules: Rules | None, checking: bool, own: bool) -> Opening:
    game, problem, cause = open_document(document, name, rules=rules)
    notes, problems = dict(game.notes), [problem] if problem else []
    preferences = Preferences.from_notes(notes.pop("play", None), game.players, own)
    preferences.checking &= checking and game.start.scenario is None
    preferences.author |= game.start.scenario is not None
    steps = [entry if isinstance(entry, dict) else {} for entry in document["steps"]]
    try:
        timeline = Timeline.of(game, steps, preferences.checking)
    except RuleError as error:
        if not preferences.checking:
            raise
        preferences.checking = False
        timeline = Timeline.of(game, steps, False)
        problems.append(f"Invariants are not being checked, since one of them fails to run:\n{error}")
    marks = notes.pop("undone_after_seeing", None)
    if isinstance(marks, list):
        timeline.marks = [max(0, min(mark, len(timeline.moments))) for mark in marks[:_MOST_MARKS] if type(mark) is int]
    return Opening(timeline, preferences, notes if is_shallow(notes, _DEEPEST_NOTE) else {}, problems, cause)


def _fit_bots(rules: Rules, preferences: Preferences, find_bot: BotFinder, own: bool) -> list[str]:
    """Replaces each unknown bot with `random`, and returns a message for each.

    A search's budget is dropped from someone else's save, since a huge one would hang the game.
    """
    problems, bots = [], preferences.bots
    for seat, name in bots.items():
        parts = split_outside_brackets(name[:2000], ":")
        bots[seat] = ":".join(part for part in parts if own or not part.isdecimal())
        try:
            find_bot(rules, bots[seat])
        except SetupError:
            bots[seat] = "random"
            problems.append(f"There is no bot '{name[:60]}', so `random` plays for Player {seat + 1}.")
    return problems
