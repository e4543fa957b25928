"""Chooses how to solve a game, runs that, and reports the result."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from attrs import evolve

from .....grammar.diagnostics import Diagnostic
from ....game.errors import SetupError
from ....game.game import Game
from ....game.rules import Rules
from ....runtime.asking import waiting_question
from ....runtime.bulk.solving import stepping
from ....runtime.bulk.solving.jobs import Solving
from ....runtime.bulk.solving.pruning import PRUNED_FIELDS, Pruning
from ....runtime.bulk.solving.records import ALL_WON, ONE, PAUSED, POSITIONS, VALUED_FIELDS
from ....runtime.bulk.solving.sight import Sight
from ....runtime.bulk.solving.stepping import SEED, Findings, has_rivals, mover_of
from ....runtime.bulk.solving.walking import Edges, Walk
from ....runtime.bulk.store import load
from ....runtime.errors import RuleError
from ....runtime.model import Setting
from ....runtime.texts import with_article
from ...engines import EngineName, EngineUsed
from ...walks.retracing import last_ways, retraced, ways_to
from ...walks.running import LIMITS, MEGABYTES, Limit, Progress, Runner
from . import pausing, suitability

MOST_WITHOUT_CHANCE = 200_000
"""A game without chance that has more positions than this is searched, and not gone through whole."""
SPARE_POSITIONS = 1_000_000
"""Once a search has solved a game, it may look at so many more to value each first choice."""
MOST_WORK = 3_000_000_000
"""The most edges that are swept, in all, to make the bounds meet."""
MOST_CUTS = 500
"""Once more runs of chance than this have been cut off from one position, it is quicker to pause in the loops."""
EXACT = 1e-7
"""Bounds that are this close count as having met."""

_PLACES = 9

Shortfall = Limit | Literal["cycles"]
Method = Literal["short walk", "search", "walk"]
"""A short walk gives way to a search if the game proves large and has no chance."""


class Share(TypedDict):
    win_share: float | None
    """It is `None` unless the bounds have met."""
    low: float
    high: float


class SeatShare(Share):
    seat: int


class FirstChoice(Share):
    """The share is that of the seat that makes the choice."""

    label: str
    best: bool


class Solution(TypedDict):
    title: str
    players: int
    options: dict[str, Setting]
    complete: bool
    """Whether every seat's share is known."""
    shortfall: Shortfall | None
    """Why not."""
    positions: int
    every_position: bool
    """Whether `positions` counts all that the game has."""
    cooperative: bool
    always_won_by: Literal["nobody", "everyone"] | None
    """It is set if the players are not known to be a team, and every game that ends has that same result."""
    seats: list[SeatShare]
    first_seat: int | None
    first_choices: list[FirstChoice]
    memory: int
    engine: EngineUsed
    seconds: float
    interrupted: bool


def solve(
    rules: Rules,
    players: int | None = None,
    *,
    memory: int = MEGABYTES,
    engine: EngineName = "auto",
    progress: Progress = lambda *_: None,
) -> Solution:
    """Gives each seat's share of the win under best play. `memory` is the cap, in megabytes.

    A game of the wrong kind raises `SetupError`. One that is too large, or is stopped by Ctrl-C, gives a solution that
    is not complete.
    """
    if not isinstance(rules, Rules):
        raise SetupError(f"what is solved is rules from `load`, not {rules!r}")
    solver = _Solver(Runner(rules, Solving, engine, memory, progress), rules.players[0] if players is None else players)
    return solver.solve()


class _CannotPause(Exception):
    """A card is still unseen at a pause, which need not make it a secret."""


class _Solver:
    def __init__(self, runner: Runner, players: int) -> None:
        self.runner, self.rules, self.players = runner, runner.rules, players
        self.start = self.rules.initial_state(players)
        suitability.refuse_secrets(self.rules, players)
        self.is_team = suitability.is_plainly_a_team(self.rules.engine.program, players)
        self.results = [] if self.is_team else suitability.sample_results(self.start)
        if players > 2 and has_rivals(self.results):
            raise suitability.has_many_rivals(self.rules, players)

        self._most_cuts = 0

    def solve(self) -> Solution:
        loops = pausing.loops_with_chance(self.rules.engine.program)
        self._most_cuts = MOST_CUTS if loops else 0
        job = self._run_methods()
        is_unfinished, plain = job.findings.stop == stepping.NEEDS_PAUSES, self.report(job)
        del job  # its store has to be freed before the next is filled
        if not loops or self.runner.stops or plain["shortfall"] != "chance":
            return plain
        self._most_cuts = 0
        paused = self._with_pauses(pausing.with_pauses(self.rules, loops))
        if paused and (paused["complete"] or paused["interrupted"]):
            return paused
        if is_unfinished:
            plain = self.report(self._run_methods())
        best = paused if paused and _gap(paused) < _gap(plain) and not plain["interrupted"] else plain
        best["seconds"] = round(self.runner.seconds, 3)
        return best

    def _with_pauses(self, copy: Rules | None) -> Solution | None:
        if copy is None:
            return None
        start = self.start
        self.runner.rules, self.start = copy, copy.initial_state(self.players)
        try:
            return self.report(self._run("walk"))
        except _CannotPause:
            return None
        finally:
            self.runner.rules, self.start = self.rules, start

    def _run_methods(self) -> Solving:
        may_prune = self.is_team or has_rivals(self.results)
        job = self._run("short walk" if may_prune else "walk")
        later: list[Method] = ["search", "walk"]
        for method in later:
            if job.findings.stop == stepping.OTHER_METHOD and job.findings.low < job.findings.high:
                del job  # its store has to be freed before the next is filled
                job = self._run(method)
        return job

    def _run(self, method: Method) -> Solving:
        job, stumble = self.runner.run(lambda: self._job(method))
        if stumble is not None:
            assert isinstance(stumble.problem, RuleError)
            found = stumble.problem.diagnostic
            hint = f"{found.hint}\n`bones test --exhaustive` finds and saves a game that meets this.".lstrip()
            raise RuleError(evolve(found, hint=hint), stumble.problem.chain)
        if job.findings.stop == stepping.RIVALS:
            raise suitability.has_many_rivals(self.rules, self.players)
        if job.findings.stop in (stepping.DRAWN_UNSEEN, stepping.OFFERED_UNSEEN):
            raise self._secret_met(job)
        if job.findings.stop == stepping.ENDLESS:
            pause = waiting_question(retraced(job, ways_to(job, job.findings.position)))
            assert pause is not None
            raise RuleError(Diagnostic(pause.span, "play can come to go round this loop for ever, with no decision"))
        if method == "short walk" and job.findings.stop == stepping.FULL and not job.findings.has_chance:
            job.findings.stop = stepping.OTHER_METHOD
        return job

    def _job(self, method: Method) -> Solving:
        sight = Sight() if self.start.compiled.has_secrets else None
        stepper = self.runner.stepper(
            self.start, PRUNED_FIELDS if method == "search" else VALUED_FIELDS, sight, False, []
        )
        stepper.findings.results += self.results
        way: Walk | Pruning = Pruning(stepper, self.is_team, SPARE_POSITIONS)
        if method != "search":
            most_without_chance = MOST_WITHOUT_CHANCE * (method != "walk")
            way = Walk(stepper, self.runner.frontier(stepper), Edges(stepper), most_without_chance, self._most_cuts)
        return Solving(self.start, stepper.store, stepper, stepper.findings, way, self.is_team, MOST_WORK)

    def _secret_met(self, job: Solving) -> SetupError:
        is_drawn = job.findings.stop == stepping.DRAWN_UNSEEN
        state, sight = retraced(job, last_ways(job)), job.stepper.oracle.sight
        if mover_of(state) == PAUSED:
            raise _CannotPause
        question = waiting_question(state)
        assert sight is not None and question is not None
        thing = sight.drawn_unseen(state) if is_drawn else sight.offered_unseen(state)
        if thing is None:
            what = (
                "when this is asked, a draw or a pick has involved things face down, and not everyone knows its result"
            )
            return suitability.has_a_secret(self.rules, question.span, what)
        zone = state.where[thing.index]
        lying = f" in '{zone.plan.name}'" if zone else ""
        what = f"when this is asked, {with_article(thing.kind.name)}{lying} has been drawn and not shown to everyone"
        return suitability.has_a_secret(
            self.rules, question.span, what if is_drawn else f"this offers a choice among things that lie unseen{lying}"
        )

    def report(self, job: Solving) -> Solution:
        findings = job.findings
        seats = [
            SeatShare(seat=seat + 1, **self._share(job, seat, findings.low, findings.high))
            for seat in range(self.players)
        ]
        complete = seats[0]["win_share"] is not None
        first_seat, first_choices = self._first_choices(job)
        return {
            "title": self.rules.title,
            "players": self.players,
            "options": dict(self.rules.options),
            "complete": complete,
            "shortfall": None if complete else self._shortfall(findings),
            "positions": load(job.store, POSITIONS),
            "every_position": isinstance(job.method, Walk) and not findings.stop and not findings.is_cut,
            "cooperative": findings.is_team,
            "always_won_by": _always_won_by(findings),
            "seats": seats,
            "first_seat": first_seat,
            "first_choices": first_choices,
            "memory": self.runner.megabytes,
            "engine": self.runner.engine,
            "seconds": round(self.runner.seconds, 3),
            "interrupted": self.runner.stops > 0,
        }

    def _shortfall(self, findings: Findings) -> Shortfall:
        if self.runner.stops:
            return "interrupted"
        return LIMITS.get(findings.stop) or ("chance" if findings.is_cut else "cycles")

    def _share(self, job: Solving, seat: int, low: int, high: int) -> Share:
        """A seat's share, from bounds on the value."""
        findings = job.findings
        if not (self.is_team or has_rivals(findings.results)):
            if findings.stop:  # endings that were not met could still make the players rivals, or a team
                low, high = 0, ONE
            elif not findings.is_team:
                low, high = 2 * low // self.players, 2 * high // self.players
                seat = 0
        if seat and not findings.is_team:
            low, high = ONE - high, ONE - low
        share = round((low + high) / 2 / ONE, _PLACES) if high - low <= EXACT * ONE else None
        scale = 10**_PLACES
        return {"win_share": share, "low": low * scale // ONE / scale, "high": -(-high * scale // ONE) / scale}

    def _first_choices(self, job: Solving) -> tuple[int | None, list[FirstChoice]]:
        findings = job.findings
        if not findings.first_choices:
            return None, []
        game = self.rules.start(self.players, seed=SEED)
        seat = game.state.seat
        best = self._share(job, seat, findings.low, findings.high)["win_share"]
        choices = []
        for label, (low, high) in zip(_labels(game), findings.first_choices, strict=True):
            share = self._share(job, seat, low, high)
            is_best = best is not None and share["low"] >= best - EXACT
            choices.append(FirstChoice(label=label, best=is_best, **share))
        return seat + 1, choices


def _gap(solution: Solution) -> float:
    return solution["seats"][0]["high"] - solution["seats"][0]["low"]


def _always_won_by(findings: Findings) -> Literal["nobody", "everyone"] | None:
    if findings.stop or findings.is_team or has_rivals(findings.results):
        return None
    return "everyone" if ALL_WON in findings.results else "nobody"


def _labels(game: Game) -> Sequence[str]:
    """Play never reads a label, so an error in one must not lose the solution."""
    try:
        return game.choices.labels
    except RuleError:
        return [f"choice {place + 1}" for place in range(len(game.state.moves))]
