"""The steps of a history, in a form that both back ends can play."""

from collections.abc import Sequence

from attrs import define

from ..generator import Bits
from ..loop import begin
from ..model import Move, State
from ..simultaneous import turn_to


@define(eq=False)
class Step:
    """Something that is done to a game from outside."""

    outcomes: Sequence[int]
    """The index of each chance outcome that follows, or nothing if the game's own generator decides them."""

    def perform(self, state: State) -> None:
        raise NotImplementedError


@define(eq=False)
class Begin(Step):
    seed: int

    def perform(self, state: State) -> None:
        begin(state, self.seed)


@define(eq=False)
class Reseed(Step):
    luck: Bits

    def perform(self, state: State) -> None:
        state.luck = self.luck


@define(eq=False)
class TurnTo(Step):
    """Lets another of the waiting seats answer a simultaneous question next."""

    seat: int

    def perform(self, state: State) -> None:
        turn_to(state, self.seat)


@define(eq=False)
class Choose(Step):
    """A choice. It is made through `Knowledge.make`, and not `perform`."""

    place: int
    """Its index among the choices on offer."""

    def move_in(self, state: State) -> Move:
        return state.moves[self.place]


@define(eq=False)
class Force(Choose):
    """A choice that was not on offer. A fresh deal may need one, since it does not reason from what rivals chose."""

    move: Move

    def move_in(self, state: State) -> Move:
        return self.move
