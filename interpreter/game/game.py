"""`Rules` and `Game`. They share a module because each refers to the other: rules start a game, which keeps them."""

import json
import secrets
from collections.abc import Mapping, Sequence
from copy import deepcopy
from os import PathLike
from pathlib import Path
from random import Random

from attrs import frozen

from ...grammar.diagnostics import Diagnostic, RulebookError, did_you_mean
from ...grammar.tree_cache import collector_paused
from .. import ir
from ..loading import Bundle, rulebook_from_bundle
from ..runtime import choice_texts, views
from ..runtime.errors import Breach, RuleError
from ..runtime.generator import scramble
from ..runtime.knowledge.dealer import Dealer
from ..runtime.loop import advance, attempt, begin
from ..runtime.model import Oracle, Setting, State, Thing, Watcher
from ..runtime.secrets import Unseen
from ..runtime.simultaneous import turned_to, waiting_seats
from .card_numbers import Place
from .choices import Choice, Choices
from .engine import Engine
from .errors import IllegalChoice, SaveError, SecretError, SetupError
from .history import Act, Edit, Past, Redeal, Reseed, Start, Step, TurnTo, origin, steps_of
from .ids import Ids
from .knowing import Knower, as_history
from .pending import take_act
from .records import Json, Record, digest
from .replay import Replayer, take
from .reprinting import changes_in, copies_of, count_copies, number_on, stale_descriptions
from .saves import document, title_of, write_atomically
from .settings import find_option, names_a_number, settle_numbers, settle_options
from .trying_edits import try_edit


@frozen
class Outcome:
    winners: list[int]
    """The winning seats, counted from 0."""
    scores: list[int]
    """Each seat's score. It is empty if players have no `score`."""
    reason: str


class Rules:
    """A rulebook with its options set, from which games are started."""

    def __init__(self, engine: Engine, options: Mapping[str, object]) -> None:
        own = {name: value for name, value in options.items() if not names_a_number(name)}
        for name in own:
            find_option(engine.compiled, name, engine.card_numbers)
        numbers = settle_numbers(engine.card_numbers, {name: options[name] for name in options if name not in own})
        self.options = settle_options(engine.compiled, own) | numbers
        """Every option's value, and then each card's number that the caller set."""
        self.pinned = frozenset([*own, *numbers])
        """The names of the options and numbers that the caller set."""
        self.engine = engine = engine.for_options(numbers)
        self.compiled = engine.compiled
        self.rulebook = engine.rulebook
        self.changes = changes_in(engine.card_numbers, numbers)
        players = self.rulebook.header.players
        assert players is not None
        self.players = range(players.fewest, players.most + 1)
        self.replayer = Replayer(engine)
        self.knower = Knower(engine)
        self._initial_states: dict[int, State] = {}

    @property
    def title(self) -> str:
        return title_of(self.rulebook)

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        engine = self.engine
        return (*engine.warnings, *stale_descriptions(engine.program, engine.card_numbers, self.changes))

    @property
    def scenarios(self) -> list[str]:
        return list(self.compiled.scenarios)

    @property
    def strategies(self) -> list[str]:
        """Those that can play without being given arguments."""
        program = self.engine.program
        declared = program.strategies.values()
        return [each.name for each in declared if all(parameter in program.defaults for parameter in each.parameters)]

    @property
    def metrics(self) -> list[str]:
        return list(self.compiled.metrics)

    @property
    def has_scores(self) -> bool:
        return self.compiled.score is not None

    @property
    def files(self) -> list[PathLike[str]]:
        """The rulebooks and spreadsheets that were read from disk."""
        return list(self.rulebook.paths.values())

    @property
    def default_options(self) -> dict[str, Setting]:
        """Every option's value when the caller sets none."""
        return settle_options(self.compiled, {})

    @property
    def given(self) -> dict[str, Setting]:
        """The options and numbers that the caller set."""
        return {name: value for name, value in self.options.items() if name in self.pinned}

    def setting_name(self, name: str) -> str:
        """The standard spelling of an option's or a card number's name. Raises `SetupError` if there is none such."""
        numbers = self.engine.card_numbers
        return numbers.find(name).name if names_a_number(name) else find_option(self.compiled, name, numbers).name

    def has_setting(self, name: str) -> bool:
        try:
            return bool(self.setting_name(name))
        except SetupError:
            return False

    def setting(self, name: str, players: int | None = None) -> Setting:
        """The present value of an option or a card's number. One that is worked out may depend on the players."""
        if not names_a_number(name):
            return self.options[self.setting_name(name)]
        number = self.engine.card_numbers.find(name)
        values = {self._number(card, place, players) for card, place in number.places.items()}
        if len(values) > 1:
            first = self.engine.card_numbers.name_of(number.among.cards[0])
            raise SetupError(f"'{number.name}' differs from row to row. Name one row, as in '{first}.{number.word}'.")
        return values.pop()

    def _number(self, card: ir.Card, place: Place, players: int | None) -> int | None:
        layout = self.engine.layout
        if place in self.changes.get(card, ()):
            return self.changes[card][place]
        if place is None:
            return count_copies(self.initial_state(players or self.players[0]), layout.cards[card])
        state, thing = self.sample_of(card, players)
        value = number_on(state, layout, thing, place)
        return value if isinstance(value, int) else None

    def sample_of(self, card: ir.Card, players: int | None = None) -> tuple[State, Thing]:
        """A copy of the card in a game that has just been set up. If the card has no copies, it is given one."""
        players, numbers = players or self.players[0], self.engine.card_numbers
        state, printed = self.initial_state(players), self.engine.layout.cards[card]
        if not copies_of(state, printed):
            state = self.engine.initial_state(players, self.options | {f"{numbers.name_of(card)}.copies": 1})
        for thing in copies_of(state, printed):
            return state, thing
        raise SetupError(f"no '{card.name}' is set out before play, so its numbers cannot be read")

    def option_values(self, name: str) -> Sequence[int | str]:
        """The values that an option can take. Empty for a text, and for a number that lacks a bound."""
        if names_a_number(self.setting_name(name)):
            return []
        option = find_option(self.compiled, name)
        if option.low is not None and option.high is not None:
            return range(option.low, option.high + 1)
        return [False, True] if option.sort == "flag" else list(option.values)

    def check_players(self, players: int) -> None:
        """Raises `SetupError` if the game is not for this many players, and `RulebookError` if it cannot be set up."""
        self.initial_state(players)

    def with_options(self, options: Mapping[str, object]) -> "Rules":
        """The same rules with more options or cards' numbers set. Nothing is loaded again."""
        kept = {name: value for name, value in self.given.items() if name not in options}
        return Rules(self.engine, kept | dict(options))

    def initial_state(self, players: int) -> State:
        """The state after set-up and before play. It is cached, so clone it before playing."""
        if players not in self._initial_states:
            if type(players) is not int or players not in self.players:
                fewest, most = self.players[0], self.players[-1]
                allowed = f"{fewest} to {most} players" if fewest < most else f"{most} player{'s' * (most > 1)}"
                raise SetupError(f"{self.title} is for {allowed}, not {players!r}")
            self._initial_states[players] = self.engine.initial_state(players, self.options)
        return self._initial_states[players]

    def start(
        self,
        players: int | None = None,
        seed: int | None = None,
        *,
        check: bool = False,
        watcher: Watcher | None = None,
        oracle: Oracle | None = None,
        scenario: str | None = None,
    ) -> "Game":
        """Starts a game, and plays it to its first decision. With `check`, `Game.breaches` lists broken invariants."""
        if seed is None:
            seed = secrets.randbits(48)
        elif not isinstance(seed, int):
            raise SetupError(f"a seed is a whole number, not {seed!r}")
        rules, players = (self, players) if scenario is None else self.for_scenario(scenario)
        start = Start(self.players[0] if players is None else players, rules.options, seed, scenario)
        state = rules.initial_state(start.players).clone()
        state.checking, state.watcher, state.oracle = check, watcher, oracle
        if oracle is None and scenario is None:
            begin(state, seed)
            return Game(rules, start, state, Past(None, start))
        return Game(rules, start, state, Past(None, take_act(self.engine, state, None, start)))

    def for_scenario(self, name: str) -> tuple["Rules", int | None]:
        """The rules with a scenario's options, and how many players it asks for."""
        if name not in self.compiled.scenarios:
            raise SetupError(f"there is no scenario {name!r}. {did_you_mean(name, self.compiled.scenarios)}".strip())
        if problems := self.engine.program.scenarios[name].problems:
            raise RulebookError(problems)
        scenario = self.compiled.scenarios[name]
        # A scenario tests the rules as written, so options that the caller set do not apply to it.
        return Rules(self.engine, scenario.options), scenario.players

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickle_rules, (self.rulebook.bundle, self.given)


class Game:
    """A game in progress, made by `Rules.start` or `resume`. A step that raises an error leaves it as it was."""

    __slots__ = ("_ids", "_notes", "past", "rules", "start", "state")

    def __init__(self, rules: Rules, start: Start, state: State, past: Past, notes: Record | None = None) -> None:
        self.rules = rules
        self.start = start
        self.state = state
        self.past = past
        self._notes = notes
        self._ids: list[Ids] | None = None

    @property
    def notes(self) -> Record:
        """JSON-ready data that is saved with the game."""
        if self._notes is None:
            self._notes = {}
        return self._notes

    @notes.setter
    def notes(self, notes: Record) -> None:
        self._notes = notes

    @property
    def over(self) -> bool:
        return self.state.frame is None

    @property
    def seat(self) -> int | None:
        """The seat that must choose, from 0, or `None` once the game is over. If several must, it is one of them."""
        return None if self.state.frame is None else self.state.seat

    @property
    def waiting(self) -> list[int]:
        """Every seat that has a choice to make. There are several in an `ask each`, and none once the game is over."""
        return list(waiting_seats(self.state))

    @property
    def players(self) -> int:
        return self.start.players

    @property
    def choices(self) -> Choices:
        return Choices(self, self.past, self.state.moves, self.state.frame)

    def choices_for(self, seat: int) -> Choices:
        """A seat's choices, of which there are none unless it is `waiting`."""
        return self.turned_to(seat).choices if self._seat(seat) in self.waiting else Choices(self, self.past, ())

    def turned_to(self, seat: int) -> "Game":
        """A copy of the game whose `seat`, `choices` and `prompt` are those of this waiting seat."""
        self._require_waiting(seat)
        past = self.past if seat == self.state.seat else Past(self.past, TurnTo(seat))
        twin = self.clone()
        twin.state, twin.past = turned_to(twin.state, seat), past
        return twin

    def _require_waiting(self, seat: int) -> None:
        if self._seat(seat) not in self.waiting:
            raise IllegalChoice("the game is over" if self.over else f"Player {seat + 1} has no choice to make")

    @property
    def prompt(self) -> str:
        return str(views.plain(self.state, attempt(self.state, choice_texts.prompt), self.state.seat))

    @property
    def outcome(self) -> Outcome | None:
        ending = self.state.ending
        if ending is None or not self.over:
            return None
        return Outcome([player.index for player in ending.winners], list(ending.scores), str(ending.reason))

    @property
    def breaches(self) -> tuple[Breach, ...]:
        """The invariants that have been broken so far, in a game that was started with `check=True`."""
        return self.state.breaches

    def choose(self, choice: Choice | str, seat: int | None = None) -> None:
        """Makes a choice for any `waiting` seat. By default that is the seat whose `Choice` it is, or `self.seat`."""
        state = self.state
        if seat is not None or (type(choice) is Choice and choice._among.moves is not state.moves):
            self._choose_as(self._chooser(choice) if seat is None else seat, choice)
            return
        index = choice.index if type(choice) is Choice else self._find(choice)
        # The usual case skips `act`, for speed. If the last step was a plain choice, no outcomes can be pending.
        if state.oracle is not None or state.script is not None or type(self.past.step) is not int:
            self.act(index)
            return
        try:
            advance(state, state.moves[index])
        except BaseException:
            self._restore()
            raise
        self.past = Past(self.past, index)

    def _chooser(self, choice: Choice | str) -> int:
        """The seat that a choice is for. One that was offered in an ordinary question is for whoever decides now."""
        offered_to = choice._among.simultaneous_seat if isinstance(choice, Choice) else None
        return self.state.seat if offered_to is None else offered_to

    def _choose_as(self, seat: int, choice: Choice | str) -> None:
        self._require_waiting(seat)
        before = self.past
        if seat == self.state.seat:
            self.act(self._find(choice))
            return
        index = self.turned_to(seat)._find(choice)
        self.act(TurnTo(seat))
        try:
            self.act(index)
        except BaseException:
            self.past = before
            self._restore()
            raise

    def _find(self, choice: object) -> int:
        if self.over:
            raise IllegalChoice("the game is over")
        if not isinstance(choice, Choice | str):
            raise IllegalChoice(f"choose takes one of game.choices or its label, not {choice!r}")
        label, labels = str(choice), self.choices.labels
        if label in labels:
            return labels.index(label)
        reasons = (each.reason for each in attempt(self.state, choice_texts.refusals) if each.label == label)
        hint = next(reasons, "") or did_you_mean(label, labels[:2000])
        raise IllegalChoice(f"{label!r} is not a legal choice. {hint}".strip())

    def act(self, act: Act) -> None:
        """Carries out an act, and adds it to the history. For a `Redeal`, use `resample`."""
        try:
            self.past = Past(self.past, take_act(self.rules.engine, self.state, self.past, act))
        except BaseException:
            self._restore()
            raise

    def _restore(self) -> None:
        """A step that fails leaves the state half changed, so it is rebuilt from the history."""
        spoilt = self.state
        self.state = self.rules.replayer.state_at(self.past, spoilt.checking)
        self.state.watcher, self.state.oracle = spoilt.watcher, spoilt.oracle
        self.state.step_limit = spoilt.step_limit

    def state_at(self, past: Past) -> State:
        """The state at a point in this game's history. For the present point it is the game's own state, not a copy."""
        return self.state if past is self.past else self.rules.replayer.state_at(past)

    def ids_at(self, past: Past, seat: int) -> Ids:
        if self._ids is None:
            self._ids = [Ids(self.rules.engine, each) for each in range(self.players)]
        self._ids[seat].go_to(past)
        return self._ids[seat]

    def edit(self, statements: str, seat: int | None = None) -> None:
        """Runs statements of the language, then asks again. Given a seat, they may read only what that seat sees."""
        if self.over:
            raise IllegalChoice("the game is over")
        if seat is None:
            self.rules.engine.compile_statements(self.state, statements, guarded=False)  # raises for a mistake
        else:
            try:
                try_edit(self.rules.engine, self.state, statements, self._seat(seat), self.state.luck)
            except Unseen:
                raise SecretError(f"Player {seat + 1} cannot see that") from None
        self.act(Edit(statements))

    def evaluate(self, expression: str, seat: int | None = None) -> Json:
        """An expression's value, with things and the like as text. Given a seat, it reads only what that seat sees."""
        code = self.rules.engine.compile_expression(self.state, expression, guarded=seat is not None)
        self.state.viewer = 0 if seat is None else self._seat(seat)
        try:
            return attempt(self.state, lambda state: views.plain(state, code(state), seat))
        except Unseen:
            raise SecretError(f"Player {self.state.viewer + 1} cannot see that") from None

    def view(self, seat: int) -> Record:
        """What a seat may know, as JSON-ready data."""
        return attempt(self.state, views.view, self._seat(seat))

    def clone(self) -> "Game":
        """An independent copy, with the same dice to come and no watcher or oracle."""
        return Game(
            self.rules, self.start, self.state.clone(), self.past, deepcopy(self._notes) if self._notes else None
        )

    def __deepcopy__(self, _: object) -> "Game":
        return self.clone()

    __copy__ = clone

    def __reduce__(self) -> tuple[object, ...]:
        """A state holds compiled code, so the steps are pickled and played again. The watcher is not kept."""
        state = self.state
        steps = [link.step for link in steps_of(self.past)]  # flat, since pickle would recurse down a linked list
        kept = (state.checking, state.breaches, state.luck, digest(state))
        return _unpickle_game, (self.rules, self.start, steps, self._notes, *kept)

    def resample(self, seat: int, seed: int | None = None) -> "Game":
        """A copy in which all that the seat cannot know, coming dice included, is decided afresh."""
        seat, seed = self._seat(seat), Random(seed).getrandbits(62)
        if not self.rules.compiled.has_secrets:
            state = self.state.clone()
            state.luck = scramble(seed)
            return Game(self.rules, self.start, state, Past(self.past, Reseed(state.luck)))
        if self.has_redeal:
            past = Past(self.past, Redeal(seat, seed))
            return Game(self.rules, self.start, take(self.rules.engine, self.state, past), past)
        return self.dealt_by(self.rules.knower.deal(self.past, seat, seed))

    @property
    def has_redeal(self) -> bool:
        """Whether it comes from an old save with a `redeal` step. No history leads to such a game, so its fresh deals
        are made as they were then."""
        return any(isinstance(link.act, Redeal) for link in steps_of(self.past))

    def dealt_by(self, dealer: Dealer) -> "Game":
        """The game that a finished dealer has found in place of this one."""
        past, state = as_history(dealer, self.start, self.past)
        state.checking, state.step_limit = self.state.checking, self.state.step_limit
        return Game(self.rules, origin(steps_of(past)), state, past)

    def document(self) -> Record:
        """What `save` writes, as JSON-ready data."""
        return document(self.rules.engine, self.past, self.notes)

    def save(self, path: str | PathLike[str]) -> None:
        write_atomically(Path(path), json.dumps(self.document()) + "\n")

    def _seat(self, seat: int) -> int:
        if not (isinstance(seat, int) and 0 <= seat < self.players):
            raise SetupError(f"there is no seat {seat!r}: they go from 0 to {self.players - 1}")
        return seat


def _unpickle_rules(bundle: Bundle, options: Mapping[str, object]) -> Rules:
    with collector_paused():
        return Rules(Engine(rulebook_from_bundle(bundle)), options)


def _unpickle_game(
    rules: Rules,
    start: Start,
    steps: list[Step],
    notes: Record | None,
    checking: bool,
    breaches: tuple[Breach, ...],
    luck: int,
    expected: str,
) -> Game:
    past = Past(None, steps[0])
    for step in steps[1:]:
        past = Past(past, step)
    try:
        state = rules.replayer.state_at(past, checking)
    except (IndexError, RuleError):
        state = None
    if state is None or digest(state) != expected:
        raise SaveError("this pickled game no longer plays as it did. Between releases, keep games with `save`.")
    state.breaches, state.luck = breaches, luck
    return Game(rules, start, state, past, notes)
