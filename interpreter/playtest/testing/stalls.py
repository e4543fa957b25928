"""Decides whether a very long game has stalled, so that it can never end, or has only been dragged out.

The test is a heuristic. A position counts as stuck if no style of play ends the game within the horizon.
"""

from bisect import bisect_left

from ....grammar.diagnostics import Diagnostic
from ....grammar.source import Span
from ...backends.wasm import Machine
from ...game.rules import Rules
from ...runtime import limits
from ...runtime.bulk.testing.styles import Style
from ...runtime.bulk.testing.trials import Trials
from ...runtime.model import State
from ..bots.arguments import example_strategies
from .faults import STALL, Fault, diagnosed
from .plans import GameSetup
from .playing import Runner
from .trails import decisions_in, step_ends

_MOST_ACTIONS = 12


class Prober:
    """Tries to end the games of one setup, from the positions that their trails lead to."""

    def __init__(self, rules: Rules, setup: GameSetup, machine: Machine | None) -> None:
        self.runner = Runner(rules, setup, machine)
        self.work = 0

    def is_stalled(self, trail: list[int], horizon: int) -> bool:
        """Whether a game that has passed the limit on decisions can never end.

        A stuck position may just be far from the end. So this finds the first stuck position by bisection, and tries
        it again with a far longer horizon. That ends a game that was only drifting away, and never a trapped one.
        """
        if self._probe(trail, [Style()], limits.DECISIONS).totals.ended or self.can_end(trail, horizon):
            return False
        ends = step_ends(trail)

        def is_stuck(made: int) -> bool:
            return not self.can_end(trail[: ends[made]], horizon)

        fine, stuck = -1, 0
        while stuck < len(ends) - 1 and not is_stuck(stuck):
            fine, stuck = stuck, min(2 * stuck + 1, len(ends) - 1)
        first = bisect_left(range(stuck), True, fine + 1, key=is_stuck)
        return not self.can_end(trail[: ends[first]], min(limits.DECISIONS, 20 * horizon))

    def can_end(self, trail: list[int], decisions: int) -> bool:
        """Whether any of several styles of play ends the game within this many more decisions.

        A rule error ends the game too, and another check reports it.
        """
        compiled, at_random = self.runner.rules.compiled, self._probe(trail, [Style()], decisions)
        if at_random.totals.ended or not at_random.totals.games:
            return True
        taken = [name for name, action in compiled.actions.items() if action.phases and action not in at_random.missing]
        strategies = example_strategies(self.runner.rules)
        styles = [Style("favour", name) for name in ("pass", *taken[:_MOST_ACTIONS])] + [Style("first"), Style("last")]
        styles += [Style("strategy", each.name, arguments=each.arguments) for each in strategies]
        styles += [Style("by action", luck=luck) for luck in ("high", "low")]
        return bool(self._probe(trail, styles, decisions).totals.ended)

    def _probe(self, trail: list[int], styles: list[Style], decisions: int) -> Trials:
        def job(start: State) -> Trials:
            return Trials(
                start,
                [style._replace(duration=decisions) for style in styles],
                0,
                len(styles),
                prefix=trail,
                limit=decisions_in(trail) + decisions,
                step_limit=limits.STEPS,
                checking=False,
                probing=True,
                missing=set(start.compiled.actions.values()),
            )

        played = self.runner.play(job)
        self.work += played.totals.work
        return played


def stall(span: Span) -> Fault:
    hint = "Neither random play, nor a strategy, nor sticking to one action ends it from here."
    return diagnosed("free", STALL, Diagnostic(span, "the game can no longer end", hint))


def unfinished(span: Span, decisions: int) -> Fault:
    message = f"this game was given up after {decisions:,} decisions, though it may yet end"
    return diagnosed("unfinished", "unfinished", Diagnostic(span, message, severity="warning"))
