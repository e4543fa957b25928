"""Facts about every game of a rulebook that can be read from its typed IR, without playing."""

from math import prod

from .. import ir
from ..game.rules import Rules
from ..playtest.balance.solving.suitability import wins_together
from ..playtest.constant_folding import constant
from ..playtest.walks.makeup import play_code
from ..runtime import limits


class StaticFacts:
    def __init__(self, rules: Rules, players: int) -> None:
        self._rules, self._players = rules, players
        self._program = rules.engine.program
        self._nodes = play_code(self._program)

    @property
    def has_secrets(self) -> bool:
        return self._rules.compiled.has_secrets

    @property
    def has_chance(self) -> bool:
        """Secrets count, since a choice among unseen things becomes a chance node."""
        return self.has_secrets or self._any(ir.RollDice, ir.Pick, ir.Shuffle)

    @property
    def most_faces(self) -> int | None:
        """The most faces on a die, or `None` if the game has chance other than its declared dice."""
        if self.has_secrets or self._any(ir.Pick, ir.Shuffle):
            return None
        if any(zone.cards for zone in self._program.zones):  # a card may have a die of its own
            return None
        return max([len(die.faces) for die in self._rules.compiled.dice.values()], default=0)

    @property
    def wins_together(self) -> bool:
        """Whether every ending is won by all the players or by none."""
        return wins_together(self._program)

    @property
    def widest_choice(self) -> int:
        """The most choices that one question or action takes from fixed lists, such as `1..500`."""
        sizes = [self._size(node.source) for node in self._nodes if isinstance(node, ir.AskFor)]
        for action in self._program.action_code.values():
            sizes.append(prod(self._size(line.source) for line in action.heading if isinstance(line, ir.Choose)))
        return max([size for size in sizes if size <= limits.CHOICES], default=0)

    def _any(self, *sorts: type[ir.Node]) -> bool:
        return any(isinstance(node, sorts) for node in self._nodes)

    def _size(self, source: ir.Expression) -> int:
        items = constant(self._rules, self._players, source)
        return len(items[: limits.CHOICES + 1]) if isinstance(items, range | tuple | list) else 1
