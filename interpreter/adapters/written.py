"""What the text of a rulebook shows about every game that is played by it."""

from math import prod

from ...grammar import nodes
from ...grammar.nodes.base import walk
from ..checker.definitions import BuiltIn
from ..game.rules import Rules
from ..playtest.constants import constant
from ..runtime import limits


class Written:
    def __init__(self, rules: Rules, players: int) -> None:
        self._rules, self._players = rules, players
        played = [each for each in rules.rulebook.declarations if not isinstance(each, nodes.Scenario)]
        self._nodes = [node for declaration in played for node in walk(declaration)]

    @property
    def has_secrets(self) -> bool:
        has_closed_zone = any(zone.visibility != "open" for zone in self._rules.engine.program.zones)
        has_private_track = any(getattr(node, "private", False) for node in self._nodes)
        return self._rules.compiled.secret_values or has_closed_zone or has_private_track

    @property
    def has_chance(self) -> bool:
        """A choice among unseen things is left to chance too."""
        return self.has_secrets or self._any(nodes.Roll, nodes.Pick, nodes.Shuffle)

    @property
    def most_faces(self) -> int | None:
        """The largest die, if the declared dice are all the chance that there is."""
        if self.has_secrets or self._any(nodes.Pick, nodes.Shuffle):
            return None
        if any(zone.cards for zone in self._rules.engine.program.zones):  # a card may have a die of its own
            return None
        return max([len(die.faces) for die in self._rules.compiled.dice.values()], default=0)

    @property
    def wins_together(self) -> bool:
        """Whether every ending is won by all the players or by none."""
        return all(self._all_or_none(node.winners) for node in self._nodes if isinstance(node, nodes.EndGame))

    @property
    def widest_choice(self) -> int:
        """The most choices that one question or action takes from fixed lists, such as `1..500`."""
        sizes = [self._size(node.source) for node in self._nodes if isinstance(node, nodes.Ask) and node.source]
        for action in self._nodes:
            if isinstance(action, nodes.Action):
                sizes.append(prod(self._size(line.source) for line in action.body if isinstance(line, nodes.Choose)))
        return max([size for size in sizes if size <= limits.CHOICES], default=0)

    def _any(self, *sorts: type[nodes.Node]) -> bool:
        return any(isinstance(node, sorts) for node in self._nodes)

    def _all_or_none(self, winners: nodes.Expression | None) -> bool:
        match winners:
            case None | nodes.Nothing() | nodes.ListOf(items=()):
                return True
            case nodes.Conditional():
                return self._all_or_none(winners.chosen) and self._all_or_none(winners.otherwise)
            case nodes.Name(text="players"):
                return isinstance(self._rules.engine.program.meaning.get(winners), BuiltIn)
        return False

    def _size(self, source: nodes.Expression) -> int:
        items = constant(self._rules, self._players, source)
        return len(items[: limits.CHOICES + 1]) if isinstance(items, range | tuple | list) else 1
