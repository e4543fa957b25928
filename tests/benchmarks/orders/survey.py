"""The search of many positions, added up."""

from collections import Counter
from collections.abc import Iterable

from attrs import Factory, define

from .causes import comparisons, explain
from .idle import idle_choices, twin_choices
from .laws import broken_laws
from .positions import Position
from .search import Search, TooLarge, deeds_of, told

UNITS = '"{gearloc_turn.gearloc} with {gearloc_turn.gearloc.backup} Bones, {gearloc_turn.gearloc.slotted_skills}. "'
UNITS += ' + join(["{unit.summary} on {unit.cell} {abilities(unit)}" for unit in mat], "; ") + ". {todays_choice}"'


@define
class Survey:
    most_steps: int
    """A position that needs more is left out, and counted."""
    positions: Counter = Factory(Counter)
    too_large: int = 0
    states: int = 0
    orders: int = 0
    beaten: int = 0
    causes: Counter = Factory(Counter)
    """In how many positions each arose."""
    faults: list[tuple[str, str]] = Factory(list)
    """What is wrong, and an account of the position and the order."""
    cards_met: set[str] = Factory(set)
    idle: Counter = Factory(Counter)
    twins: Counter = Factory(Counter)

    def add_all(self, positions: Iterable[Position]) -> "Survey":
        for position in positions:
            self.add(position)
        return self

    def add(self, position: Position) -> None:
        try:
            search = Search(position, self.most_steps)
        except TooLarge:
            self.too_large += 1
            return
        self.positions[position.name.split(maxsplit=4)[-1]] += 1
        if search.endless:
            self.faults.append(("a turn need never end", account(position, told(search.endless))))
            return
        self.states += len(search.nodes)
        self.orders += search.root.orders
        self.idle.update(idle_choices(search))
        self.twins.update(twin_choices(search))
        self.cards_met |= {deed.name for order in search.endings for deed in deeds_of(order) if deed.card}
        faults, causes = {}, set()
        for order in sorted(search.endings, key=len):
            for law in broken_laws(search, order):
                faults.setdefault(law, told(order))
        for comparison in sorted(comparisons(search), key=lambda one: len(one.mine)):
            found, unexplained = explain(comparison)
            causes.update(found)
            if unexplained:
                gained = ", ".join(
                    f"{what} {unit.name if unit else ''} {which}".strip() for what, unit, which in unexplained
                )
                orders = f"{told(comparison.mine)}\n  beats {told(comparison.theirs)}\n  on {gained}"
                faults.setdefault("a gain has no known cause", orders)
        self.beaten += bool(causes)
        self.causes.update(causes)
        self.faults += [(fault, account(position, orders)) for fault, orders in faults.items()]


def account(position: Position, orders: str) -> str:
    game = position.game
    return f"{position.name}: {game.prompt}\n  {game.evaluate(UNITS)}\n  {orders}"
