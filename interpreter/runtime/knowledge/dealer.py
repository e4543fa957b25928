"""Searches for a fresh deal: a replay that reaches the present without the seat noticing a difference.

The routing tells a replay which things to draw, so in most games the first one gets there. Rules that work something
out from a secret and show it make that a matter of trial and error, which goes through three stages.

1. Each replay starts afresh, and keeps to the rules. That is rejection sampling, which is exact, and quick in a small
   game.
2. The best replay so far is varied, a few secrets at a time. A rival may now make a move that its new hand would not
   have allowed, since ruling such hands out by trial would be far too slow in, say, a trick-taking game.
3. If that fails too, the real game is varied in the same way, keeping each variation that the seat could not notice.
   Only this stage knows the real secrets. It leaves a secret as it is if that can only change with many others.
"""

from attrs import define

from ..errors import RuleError
from ..generator import Generator
from ..model import State
from .flow import NONE, Flow
from .guesses import Guess, Repair, list_of, repairs, word_for
from .knowledge import Knowledge, Outcome, PublicChoice, first_sight
from .replay import Plan, Replay
from .routing import Routing, direct_routing
from .steps import Begin

AFRESH, VARYING, FROM_THE_REAL_GAME = 1, 2, 3

PATIENCE = 64
"""The decisions that stage 1 may play, unless the caller allows more."""
MOST_WORK, MOST_REPLAYS = 20_000, 50
"""Stage 2 may play this many decisions, and as many more as this many whole replays would. Stage 3 has a quarter."""
_MOST_SETBACKS = 300
"""After this many variations that get no further, a worse one is kept, since the best may be a dead end."""
_MOST_REFUTED = 4


@define(eq=False, init=False)
class Dealer:
    """Run it with `while dealer.step(): pass`."""

    knowledge: Knowledge
    state: State
    """In the end, the fresh deal."""
    result: Replay | None
    """In the end, the replay that led to it. It is `None` if not even the real game could be played again."""
    work: int
    """How many decisions have been played."""
    refuted: list[Replay]
    """A few replays, each further than the last, which show that the rules told more than where things went."""
    stage: int
    _plan: Plan
    _strict: bool
    _limit: int
    _first: Replay
    _replay: Replay
    _best: Replay | None
    _repairs: list[Repair]
    """Those of the best replay that have not been tried."""
    _is_unrouted: bool
    """Whether the routing gave up, so that the replay is not worth playing."""
    _setbacks: int
    _mended: int
    """The progress at which a choice was last mended."""

    def __init__(
        self,
        knowledge: Knowledge,
        generator: Generator,
        patience: int = PATIENCE,
        strict: bool = False,
        heeds_offers: bool = True,
    ) -> None:
        """A `strict` deal is a history that a program could play from the same seed: it has only legal moves.

        Without `heeds_offers`, the seat's present choices may differ.
        """
        start, real = knowledge.start, knowledge.state
        present = knowledge.survey(real) + (knowledge.offers(real) if heeds_offers else [])
        routing = direct_routing(knowledge.flow, False)
        seed = _real_seed(knowledge) if strict else generator.bits() >> 16
        self._plan = Plan(seed, routing, {}, False, generator, present, heeds_offers)
        self.knowledge, self.state, self.result, self.work, self.refuted = knowledge, real, None, 0, []
        self.stage, self._strict, self._limit, self._is_unrouted = AFRESH, strict, patience, False
        self._best, self._repairs, self._setbacks, self._mended = None, [], 0, NONE
        eyes = first_sight(start, knowledge.eyes.seat, knowledge.eyes.looks)
        self._first = self._replay = Replay(eyes, {}, None, (), (), 0, 0, 0, knowledge, self._plan, start)
        if 2 * (knowledge.followed + _unpinned_work(knowledge.flow)) > patience:
            self._begin_next_stage()  # stage 1 would hardly get to try twice
        self._start_afresh()

    @property
    def anchored(self) -> bool:
        """Whether the deal began from the real secrets, and so may have kept some."""
        return self.stage == FROM_THE_REAL_GAME

    def step(self) -> bool:
        """Plays at most one decision, and says whether there is more to do."""
        replay = self._replay
        self.work += 1
        if self._is_unrouted:
            self._try_again(replay)
            return True
        if not replay.stopped:
            try:
                replay.play()
            except RuleError:  # the real game met none
                self.recover()
            return True
        finished = replay.finished
        if finished is None and self._mend(replay):
            return True
        if replay.strayed or (finished is None and not replay.excused):
            refuted = self.refuted
            if not refuted or (len(refuted) < _MOST_REFUTED and replay.matched > refuted[-1].matched):
                refuted.append(replay)
        if self.stage == FROM_THE_REAL_GAME:
            self._best = finished or self._best
            if self._best is None or self.work > self._limit:
                return self._finish(self._best)
            self._vary(self._best)
        elif finished is not None:
            return self._finish(finished)
        else:
            self._try_again(replay)
        return True

    def recover(self) -> None:
        """Gives up the present replay after a rule error."""
        self._replay.stopped = True

    def _finish(self, result: Replay | None) -> bool:
        self.result, self.state = result, (self.knowledge.state if result is None else result.state).clone()
        self.state.luck = self._plan.generator.bits()
        return False

    def _try_again(self, failed: Replay) -> None:
        best = self._best
        if self.work > self._limit:
            self._begin_next_stage()
        elif self.stage == VARYING and not self._is_unrouted:
            self._setbacks += 1
            if best is None or failed.progress > best.progress or self._setbacks > _MOST_SETBACKS:
                best, self._setbacks, self._repairs = failed, 0, self._repairs_for(failed)
            self._best = failed if failed.progress == best.progress else best
        if self.stage == FROM_THE_REAL_GAME:
            self._start_from_the_real_game()
        elif self._best is None:
            self._start_afresh()
        elif self._repairs:
            repair = self._repairs.pop()
            self._go_back(self._best, repair.guess.step, self._best.plan.routing, [])[repair.guess.key] = repair.outcome
        else:
            self._vary(self._best)

    def _repairs_for(self, failed: Replay) -> list[Repair]:
        last = self.knowledge.public[max(0, failed.steps - 1)]
        named = ""
        if isinstance(last, PublicChoice) and last.move.values:
            word = word_for(last.move.values[-1])
            named = word if last.label is None or word in last.label else ""  # a label may keep it from the seat
        return repairs(failed.guesses, failed.found, failed.expected, named, self._plan.generator)

    def _begin_next_stage(self) -> None:
        self.stage += 1
        allowance = MOST_WORK + MOST_REPLAYS * self.knowledge.followed
        self._limit, self._best = self.work + (allowance if self.stage == VARYING else allowance // 4), None
        self._plan.lenient = not self._strict

    def _start_afresh(self) -> None:
        if self.stage == AFRESH:
            self.work += _unpinned_work(self.knowledge.flow)
        routing = direct_routing(self.knowledge.flow, self.stage != AFRESH)
        is_routed = routing.route(self.knowledge.flow.doubtful.copy(), self._plan.generator)
        self._is_unrouted = not is_routed and self.stage != AFRESH
        if self._is_unrouted:
            self.work += len(self.knowledge.flow.doubtful)
        self._play_on(self._first, routing, {})

    def _start_from_the_real_game(self) -> None:
        self._plan.seed = _real_seed(self.knowledge)  # it decides the order in which unseen things are offered
        routing, self._is_unrouted = direct_routing(self.knowledge.flow, True), False
        routing.route_as_it_was(self.knowledge.flow.doubtful)
        self._play_on(self._first, routing, self.knowledge.real)

    def _play_on(self, checkpoint: Replay, routing: Routing, wishes: dict[int, Outcome]) -> None:
        old = self._plan
        plan = Plan(old.seed, routing, wishes, old.lenient, old.generator, old.present, old.heeds_offers)
        replay = self._replay = checkpoint.copy(plan)
        replay.checkpoint = checkpoint
        replay.watch(replay.state)
        self._mended = NONE

    def _go_back(self, replay: Replay, step: int, routing: Routing, dropped: list[Guess]) -> dict[int, Outcome]:
        """Plays again from before a step, with the same secrets but for the dropped ones. Gives the wishes."""
        checkpoint = replay.checkpoint or self._first
        while checkpoint.decisions > step:
            checkpoint = checkpoint.checkpoint or self._first
        wishes: dict[int, Outcome] = {}
        guess = replay.guesses
        while guess is not None and guess is not checkpoint.guesses:
            wishes[guess.key], guess = guess.outcome, guess.earlier
        for each in dropped:
            if each.key in wishes:
                del wishes[each.key]
        self._play_on(checkpoint, routing, wishes)
        self._replay.plan.returns_to = step
        return wishes

    def _mend(self, replay: Replay) -> bool:
        """If a choice or a pick has led to the wrong thing leaving a zone, makes it again with a thing that fits."""
        guess, looks = replay.guesses, replay.eyes.looks
        if replay.culprit is None or replay.progress <= self._mended:
            return False
        while guess is not None and guess.outcome.thing is not replay.culprit:
            guess = guess.earlier
        if guess is None or guess.key <= 0:
            return False
        wanted = [looks.of(thing) for thing in replay.substitutes]
        fitting = [
            guess.options.outcome(index)
            for index, thing in enumerate(guess.options.things)
            if thing is not None and looks.of(thing) in wanted
        ]
        if not fitting:
            return False
        later = replay.plan.wishes
        wishes = self._go_back(replay, guess.step, replay.plan.routing, [])
        for key, wish in later.items():
            wishes.setdefault(key, wish)
        wishes[guess.key], self._mended = fitting[self._plan.generator.below(len(fitting))], replay.progress
        return True

    def _vary(self, replay: Replay) -> None:
        generator, guesses, values_only = self._plan.generator, list_of(replay.guesses), self._plan.generator.below(2)
        if self.knowledge.flow.doubtful and (not guesses or generator.below(4) == 0):
            self._reroute(replay)
            return
        if not guesses:
            self._play_on(self._first, replay.plan.routing, {})
            return
        if values_only:  # draws are many, and seldom to blame
            guesses = [guess for guess in guesses if guess.key > 0] or guesses
        dropped = guesses[: self._span(len(guesses))]
        if count := generator.below(4):
            dropped = [dropped[generator.below(len(dropped))] for _ in range(1 + count // 3)]
        self._go_back(replay, min([guess.step for guess in dropped]), replay.plan.routing, dropped)

    def _span(self, most: int) -> int:
        """How far back to look for a cause. It is most often recent."""
        span, generator = 1, self._plan.generator
        while span < most and generator.below(4):
            span *= 2
        return most if span > most or generator.below(4) == 0 else span

    def _reroute(self, replay: Replay) -> None:
        """Draws new paths for the sightings around the point that a replay reached."""
        flow, old = self.knowledge.flow, replay.plan.routing
        middle = len([each for each in flow.doubtful if each.when < replay.matched])
        span, routing = self._span(len(flow.doubtful)), old.copy()
        sightings = flow.doubtful[max(0, middle - span) : middle + span]
        for sighting in sightings:
            routing.take_up(sighting)
        if not routing.route(sightings, self._plan.generator):
            routing = old
        changed = [token for token, look in enumerate(routing.bound) if look != old.bound[token]]
        first = min([mix.step for token in changed if (mix := flow.origins[token]) is not None] + [replay.steps])
        self._go_back(replay, max(0, first - 1), routing, [])


def _unpinned_work(flow: Flow) -> int:
    """What it costs, in decisions, to route as if rules could have taken unseen things from any place.

    It is far more than a replay costs in a draft, where a rule passes on every card of every hand.
    """
    return len(flow.doubtful) * len([mix for mix in flow.mixes if mix.place != NONE and not mix.chosen]) // 2


def _real_seed(knowledge: Knowledge) -> int:
    first = knowledge.public[0].step
    return first.seed if isinstance(first, Begin) else 0
