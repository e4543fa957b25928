"""Looks for secrets that reach a seat, by comparing a game with a fresh deal for that seat.

A leak is a difference on the seat's screen, though all that the seat has observed is the same. It fails the test.
A tell is something that the rules announce and that depends on a secret, such as a `say`. Many games are built on
those, so they are only listed.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

from ....grammar.diagnostics import Diagnostic
from ....grammar.source import Span
from ...game.game import Game
from ...game.history import Past, blank, origin, steps_of
from ...game.knowing import history_of
from ...game.replay import take
from ...runtime.asking import waiting_question
from ...runtime.errors import RuleError
from ...runtime.knowledge.dealer import Dealer
from ...runtime.knowledge.observer import is_concealed
from ...runtime.model import EVERYONE, Cell, Routine, State, Thing, Value, Watcher, Zone
from ...runtime.secret_text import as_seen
from ...runtime.secrets import track_viewers
from ...runtime.simultaneous import asked_seats
from ...runtime.sites import current_span
from ...runtime.values import Die, Roll
from ...session.narration import story, told
from .differences import difference
from .faults import SECRETS, Fault, asked_at, diagnosed

_LONGEST_LOG = 60
"""The logs are compared too, in a game of up to this many steps."""
_SECRETS_SHOWN = 3
_LOOKAHEAD = 20


class Tell(NamedTuple):
    """Two games that looked the same to a seat until one line of the rulebook."""

    place: str
    line: str
    seat: int
    steps: int
    games: tuple[tuple[str, ...], tuple[str, ...]]
    """For each: the latest things that happened in it alone, and last what the seat then learnt."""


class Findings(NamedTuple):
    leak: Fault | None
    tells: list[Tell]
    decisions: int
    """How many were played again to find them."""


def check_secrets(
    game: Game, random: Random, seeks_tells: bool = False, quickly: bool = False, known: Mapping[str, int] | None = None
) -> Findings:
    """Checks the deciding seat and one other. A quick check has two deals for the deciding seat, and skips the log.

    `known` has the steps of the shortest tell so far at each place. Only shorter ones are given.
    """
    tells, decisions = list[Tell](), 0
    seats = [game.seat or 0] * 2 if quickly else list(dict.fromkeys([game.seat or 0, random.randrange(game.players)]))
    for seat in seats if game.rules.compiled.has_secrets else ():
        seed = random.getrandbits(62)
        dealer = _dealer(game, seat, seed)
        steps = dealer.knowledge.followed
        logs = steps <= _LONGEST_LOG and not quickly
        decisions += dealer.work + steps * (3 if logs else 1)
        seen, problem = _screen(game, seat, logs), ""
        with suppress(RuleError):  # a fresh deal may have a rival's move that the rules would not offer
            problem = difference(seen, _screen(game.dealt_by(dealer), seat, logs))
        if problem:
            message = f"what Player {seat + 1} sees depends on what they cannot know. Dealt afresh, {problem}"
            fault = diagnosed("free", SECRETS, Diagnostic(asked_at(game.state), message), deal=(seat, seed))
            return Findings(fault, tells, decisions)
        for refuted in dealer.refuted if seeks_tells else ():
            decisions += 2 * steps
            tells += _tell(game, history_of(refuted, game.start), seat, known or {})
    return Findings(None, tells, decisions)


def shortest_tells(known: Mapping[str, int], tells: Iterable[Tell]) -> dict[str, int]:
    """The steps of the shortest tell at each place, once these have been found too."""
    steps = dict(known)
    for tell in tells:
        steps[tell.place] = min(tell.steps, steps.get(tell.place, tell.steps))
    return steps


def other_game(game: Game, seat: int, seed: int) -> Game:
    """The fresh deal that showed a leak."""
    return game.dealt_by(_dealer(game, seat, seed))


def _dealer(game: Game, seat: int, seed: int) -> Dealer:
    return game.rules.knower.deal(game.past, seat, seed, patience=0, heeds_offers=False)


def _screen(game: Game, seat: int, log: bool) -> dict[str, object]:
    notes = list(game.choices_for(seat).notes)
    return {**game.view(seat), "notes": notes, "log": story(game, seat) if log else []}


class _News(NamedTuple):
    text: str
    span: Span | None
    """It is `None` for what happens on the table, such as the move of a card, or a seat's own secret roll."""
    past: Past


class _Listener(Watcher):
    """Lists what a seat learns, with the line of the rulebook that tells it. It may stop once it has `enough`."""

    def __init__(self, game: Game, past: Past, seat: int, enough: int | None = None) -> None:
        self.seat, self.news, self._has_rolled = seat, list[_News](), False
        links = steps_of(past)
        state = blank(game.rules.engine, origin(links))
        for self._link in links:
            state.watcher = self
            state = take(game.rules.engine, state, self._link)
            if enough is not None and len(self.news) >= enough:
                break

    def _hear(self, text: str, span: Span | None = None) -> None:
        self.news.append(_News(text, span, self._link))

    def _text(self, state: State, value: Value) -> str:
        return as_seen(told(state, value), self.seat)

    def moved(self, state: State, thing: Thing, source: Zone | None, target: Zone | Cell | None) -> None:
        self._hear(f"sees {self._text(state, thing)} move to {self._text(state, target)}")

    def revealed(self, state: State, thing: Thing, viewers: int) -> None:
        if viewers >> self.seat & 1:
            self._hear(f"sees {self._text(state, thing)}")

    def said(self, state: State, text: str) -> None:
        self._hear(f'reads "{as_seen(text, self.seat)}"', current_span())

    def rolled(self, state: State, dice: Sequence[Die], roll: Roll, secret: bool) -> None:
        self._has_rolled = secret

    def picked(self, state: State, item: Value, secret: bool) -> None:
        self._has_rolled = secret

    def changed(self, state: State, owner: Thing | Routine | None, name: str, slot: int, old: Value) -> None:
        viewers = track_viewers(state, owner, name, slot)
        is_own_roll, self._has_rolled = self._has_rolled and viewers != EVERYONE, False
        if state.values[slot] != old and viewers >> self.seat & 1:
            whose = f"{self._text(state, owner)}'s " if isinstance(owner, Thing) else ""
            text = f"sees {whose}{name} become {self._text(state, state.values[slot])}"
            self._hear(text, None if is_own_roll else current_span())

    def paused(self, state: State) -> None:
        question = waiting_question(state)
        self._has_rolled = False
        if question is not None and question.together:
            asked = ", ".join(f"Player {seat + 1}" for seat in asked_seats(state))
            self._hear(f"sees the question on line {question.span.line} put to {asked}", question.span)
        elif question is not None and (state.seat == self.seat or not is_concealed(state)):
            self._hear(f"sees Player {state.seat + 1} asked the question on line {question.span.line}", question.span)


def _tell(game: Game, other: Past, seat: int, known: Mapping[str, int]) -> list[Tell]:
    """What first tells a refuted replay from the real game, unless that is the sight or the move of a thing."""
    try:
        refuted = _Listener(game, other, seat).news
        games = [_Listener(game, game.past, seat, len(refuted) + _LOOKAHEAD).news, refuted]
    except RuleError:  # that may be what refuted it
        return []
    at = next((at for at, (one, two) in enumerate(zip(*games, strict=False)) if one.text != two.text), None)
    if at is None:
        return []
    later = [{news.text for news in each[at : at + _LOOKAHEAD]} for each in reversed(games)]
    spans = [each[at].span for each, heard in zip(games, later, strict=True) if each[at].text not in heard]
    if (span := min(filter(None, spans), key=lambda span: span.line, default=None)) is None:
        return []
    pasts = [each[at].past for each in games]
    place, steps = f"{span.source.name}:{span.line}", len(steps_of(pasts[0]))
    if place in known and known[place] <= steps:
        return []
    so_far = [Game(game.rules, origin(steps_of(past)), game.state_at(past), past) for past in pasts]
    stories, seen = [story(each) for each in so_far], {line for each in so_far for line in story(each, seat)}
    one, two = (
        (*_only_in(own, others, seen), f"Player {seat + 1} {each[at].text}")
        for own, others, each in zip(stories, reversed(stories), games, strict=True)
    )
    return [Tell(place, span.line_text.strip(), seat, steps, (one, two))]


def _only_in(lines: Sequence[str], others: Sequence[str], seen: set[str]) -> list[str]:
    extra = Counter(lines) - Counter(others)
    return [line for line in lines if line in extra and line not in seen][-_SECRETS_SHOWN:]
