"""Replays a case to see whether it still shows a fault."""

from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from ....grammar.diagnostics import RulebookError
from ...backends.wasm import Machine
from ...game.game import Game
from ...game.rules import Rules
from ...runtime import limits
from ...runtime.bulk.bots import seeing_scores
from ...runtime.errors import RuleError
from ...runtime.loop import attempt
from ...runtime.model import Watcher
from ...runtime.ordering import SHUFFLES
from ..bots.arguments import example_strategies
from . import stalls
from .case import Case, Turn, laid_out, take_turn
from .faults import DEAD_END, RULE_ERROR, STALL, Fault, asked_at, of_breach, of_error
from .free_checks import AUDITS, audit, read_everything
from .trails import trail_of

_AUDITS_TRIED = 4
ARGUMENTS_TRIED = 500


class Reproduction(NamedTuple):
    fault: Fault
    case: Case
    """The turns that were really played, up to the fault."""


class Reproducer:
    """Replays cases in search of one fault. A game that cannot end within `horizon` decisions counts as stalled."""

    def __init__(self, rules: Rules, fault: Fault, horizon: int, machine: Machine | None = None) -> None:
        self.rules, self.fault, self.horizon, self.machine = rules, fault, horizon, machine
        self.work = 0
        """The cost of its replays so far, in decisions."""
        self.step_limit = limits.STEPS
        self.checks_every_step = fault.name not in (*AUDITS, STALL) or fault.sort != "free"

    def begin(self, case: Case) -> Game:
        game = laid_out(self.rules, case.setup, case.seed)
        self.configure(game)
        return game

    def configure(self, game: Game) -> None:
        """Turns on only the checks that this fault needs."""
        anywhere = self.fault.sort == "free" and self.fault.name in (RULE_ERROR, DEAD_END, SHUFFLES)
        game.state.checking = anywhere or self.fault.sort == "invariant"
        game.state.watcher = Watcher() if anywhere else None
        game.state.step_limit = self.step_limit

    def reproduce(self, case: Case, any_line: bool = False) -> Reproduction | None:
        """With `any_line`, a rule error on any line counts, since lines move when a rulebook is edited."""
        try:
            game = self.begin(case)
        except RulebookError as error:
            found = of_error(RuleError(error.diagnostics[0]))
            return Reproduction(found, case._replace(turns=[Turn()])) if self._matches(found, any_line) else None
        return self.play_on(game, case._replace(turns=[]), case.turns, any_line)

    def play_on(self, game: Game, played: Case, turns: Iterable[Turn], any_line: bool = False) -> Reproduction | None:
        """Plays more turns in a game that has already had the turns of `played`."""
        taken, found = list(played.turns), None
        try:
            for turn in turns:
                if game.past is not None and game.over:
                    break
                self.work += 1
                take_turn(game, turn, taken)
                if found := self.after_a_step(game):
                    break
            found = found or self.at_the_end(game, played._replace(turns=taken))
        except RuleError as error:
            found = of_error(error)
        return Reproduction(found, played._replace(turns=taken)) if found and self._matches(found, any_line) else None

    def _matches(self, found: Fault, any_line: bool) -> bool:
        return found == self.fault or (any_line and bool(found.line))

    def after_a_step(self, game: Game) -> Fault | None:
        sort, name = self.fault.sort, self.fault.name
        if sort == "possible":
            return self.fault if attempt(game.state, game.rules.compiled.possibles[name].holds) else None
        if (sort == "invariant" or name == SHUFFLES) and game.breaches:
            return next((of_breach(breach) for breach in game.breaches if breach.name == name), None)
        return None

    def at_the_end(self, game: Game, case: Case) -> Fault | None:
        """Runs the checks that cost too much to run after every step."""
        name = self.fault.name if self.fault.sort == "free" else ""
        if name == STALL and not game.over:
            self.work += self.horizon
            prober = stalls.Prober(self.rules, case.setup, self.machine)
            return None if prober.can_end(trail_of(case.turns), self.horizon) else stalls.stall(asked_at(game.state))
        if name == RULE_ERROR:
            read_everything(game)
            # The search may have met the error with any arguments of a strategy.
            for strategy in example_strategies(self.rules, ARGUMENTS_TRIED) if len(game.state.moves) > 1 else ():
                if strategy.arguments:
                    seeing_scores(game.state, strategy)
        if name == SHUFFLES:
            read_everything(game)
            return self.after_a_step(game)
        for attempt_number in range(_AUDITS_TRIED if name in AUDITS else 0):
            self.work += 50
            for fault in audit(game, (name,), Random(case.decisions + attempt_number)):
                return fault
        return self.fault if self.fault.sort == "unfinished" else None
