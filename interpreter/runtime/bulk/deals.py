"""Fresh deals for a bot in a job, which are made from the game's history a step at a time."""

from attrs import define, field

from ..generator import Generator
from ..knowledge.dealer import Dealer
from ..knowledge.knowledge import Knowledge
from ..knowledge.steps import Step
from ..model import State
from ..snapshots import forget_snapshots

_OBSERVED_DECISION, _LEAST_WORK = 3, 20
"""The work of a deal for each decision that it replays, and for getting ready. Each thing in the game adds 1."""


@define(eq=False)
class Deals:
    """Fresh deals of one decision, for the seat that makes it."""

    ready: list[State]
    """The latest is last. They are shared, so clone one before playing on."""
    generator: Generator
    knowledge: Knowledge | None = None
    """Without it, there are no deals but those that were ready from the start."""
    steps: list[Step] = field(factory=list)
    """The game so far. The knowledge may not have followed it all yet."""
    dealer: Dealer | None = None
    """It is there while a deal is under way."""
    made: int = 0
    work: int = 0
    """What they took, as the number of decisions of a playout that would take about as long."""
    anchored: bool = False
    """Whether any of them began from the real secrets."""

    def can_deal(self) -> bool:
        return self.knowledge is not None

    def step(self) -> bool:
        """Works on one more deal, and says whether that needs more steps."""
        knowledge = self.knowledge
        assert knowledge is not None
        if knowledge.followed < len(self.steps):
            knowledge.follow(self.steps[knowledge.followed])
            return True
        if self.dealer is None:
            self.dealer = Dealer(knowledge, self.generator)
        dealer = self.dealer
        if dealer.step():
            return True
        self.ready.append(dealer.state)
        self.anchored = self.anchored or dealer.anchored
        self.dealer, self.made = None, self.made + 1
        self.work += _OBSERVED_DECISION * dealer.work + len(dealer.state.where) + _LEAST_WORK
        return False

    def recover(self) -> bool:
        """Says whether a rule error was in a deal's replay, and not in the real game."""
        if self.dealer is not None:
            self.dealer.recover()
        return self.dealer is not None


def for_trying(state: State) -> State:
    """A copy for a bot to play on, without a scenario's cues or the invariants."""
    copy = state.clone()
    copy.checking, copy.script = False, None
    forget_snapshots(copy)
    return copy
