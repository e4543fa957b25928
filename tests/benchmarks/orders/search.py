"""Every order of one turn's choices, as a graph in which equal states are one node.

A step is a choice of the turn with the answers that it asks for. A node's key holds the deeds done on the way to it as
well as its state, so that two orders merge only if the laws have the same to say of both.
"""

from collections import Counter
from collections.abc import Iterator

from attrs import define, field, frozen

from rulebones.interpreter import Game
from rulebones.interpreter.runtime.model import Thing, Watcher

from .positions import Position, asking
from .table import Measure, Table, read, running_value

STEPS_OF_A_TURN = ("loot_step", "move_gearloc", "determine_target", "resolve_roll")
PICKING_DICE = ("target_foe", "pick_dice")
EXTRAS = ("use_plan", "upgrade_innate", "use_loot", "release_skill", "drop_skill", "drop_guard", "walk")
"""Choices that spend something besides the roll."""
SPARING = ("hit_with_fewer_dice", "keep_skill_die_ready")
MOST_STEPS = 40


@frozen(eq=False)
class Scene:
    measures: dict[Measure, int]
    cells: dict
    hits: int
    bones: int


@frozen(eq=False)
class Deed:
    """Something that happened in a step, and how things stood as it began."""

    sort: str
    card: Thing | None
    target: Thing | None
    scene: Scene

    @property
    def name(self) -> str:
        return self.card.name if self.card else self.sort


@frozen(eq=False)
class Step:
    action: str
    label: str
    answers: tuple[str, ...]
    deeds: tuple[Deed, ...]
    node: "Node"

    @property
    def extra(self) -> str | None:
        return None if self.action not in EXTRAS else "move" if self.action == "walk" else self.label

    def __str__(self) -> str:
        return self.label + (f" ({', '.join(self.answers)})" if self.answers else "")


@define(eq=False)
class Node:
    scene: Scene
    key: tuple
    steps: list[Step] = field(factory=list)
    orders: int = 0
    """How many ways lead from here to the end of the turn."""


Order = tuple[Step, ...]


def deeds_of(order: Order) -> list[Deed]:
    return [deed for step in order for deed in step.deeds]


def told(order: Order) -> str:
    return ", ".join(map(str, order))


def scene_of(table: Table, state) -> Scene:
    return Scene(table.measures(state), table.cells(state), *table.unused(state))


class Recorder(Watcher):
    EVENTS = {  # noqa: RUF012 (never changed)
        # event: the deed's sort, then the values that name its card and its target
        "strike": ("attack", None, "target"),
        "activate": ("use", "asset", "target"),
        "slot_skill": ("slot", "skill", None),
        "lay_in_backup_plan": ("bank die", "skill", None),
        "refresh": ("ready", "skill", None),
        "upgrade_innate": ("innate", None, None),
        "react": ("react", None, "unit"),
        "damage": ("damage", None, "target"),
        "gain_guard": ("guard", None, "unit"),
        "gain_bones": ("bones", None, None),
        "heal": ("heal", None, "target"),
        "defeat": ("fell", None, "unit"),
        "leave_mat": ("fall", None, "unit"),
        "move_unit": ("move", None, "unit"),
        "trigger_effect": ("effect", None, "unit"),
    }

    def __init__(self, table: Table, deeds: tuple[Deed, ...] = ()) -> None:
        self.table, self.deeds = table, deeds

    def entered(self, state, routine) -> None:
        if routine.name in self.EVENTS and routine.sort in ("phase", "action"):
            sort, *names = self.EVENTS[routine.name]
            card, target = (name and running_value(state, routine, name) for name in names)
            if sort == "damage" and self.provokes(state, routine, target):
                sort = "blow"
            self.deeds += (Deed(sort, card, target, scene_of(self.table, state)),)

    def provokes(self, state, damage, target: Thing) -> bool:
        return (
            target in self.table.foes
            and running_value(state, damage, "source") is self.table.user
            and str(running_value(state, damage, "cause")) in ("by attack", "by skill")
        )


class TooLarge(Exception):
    pass


class Search:
    def __init__(self, position: Position, most_steps: int) -> None:
        """Raises `TooLarge` rather than take more steps than that."""
        self.position, self.steps_left = position, most_steps
        state = position.game.state
        self.table = Table(state)
        self.uses = {loot: read(state, loot, "doses") - read(state, loot, "spent") for loot in self.table.loot}
        self.nodes: dict[tuple, Node] = {}
        self.endings: list[Order] = []
        """One order for each node at which the turn is over."""
        self.endless: Order | None = None
        self.root = Node(scene_of(self.table, state), self.table.key(state))
        self.explore(self.root, position.game, ())

    def explore(self, node: Node, game: Game, order: Order) -> None:
        if game.over:
            node.orders = 1
            self.endings.append(order)
            return
        if len(order) >= MOST_STEPS:
            self.endless = order
        for choice in self.offered(game):
            for answers, deeds, after in self.outcomes(game, choice.index, ()):
                if self.endless:
                    return
                ahead = Node(node.scene, self.key(after))
                step = Step(choice.action, choice.label, answers, deeds, ahead)
                wasteful = choice.action == "end_turn" and any(one.action == "apply_roll" for one in game.choices)
                key = (ahead.key, ledger((*order, step)), wasteful)
                known = self.nodes.setdefault(key, ahead)
                if known is ahead:
                    ahead.scene = scene_of(self.table, after.state)
                    self.explore(ahead, after, (*order, step))
                else:
                    step = Step(choice.action, choice.label, answers, deeds, known)
                    if not known.orders:  # it is still being explored, so play has come round to it
                        self.endless = (*order, step)
                node.steps.append(step)
                node.orders += known.orders

    def key(self, game: Game) -> tuple:
        return self.table.key(game.state), None if game.over else asking(game)

    def offered(self, game: Game) -> list:
        if self.position.before_roll and asking(game) == "resolve_roll":
            return [next(choice for choice in game.choices if choice.action in ("finish_turn", "end_turn"))]
        return [choice for choice in game.choices if choice.action not in PICKING_DICE]

    def outcomes(self, game: Game, index: int, deeds: tuple) -> Iterator[tuple[tuple[str, ...], tuple, Game]]:
        """A choice with each way of answering what it goes on to ask."""
        self.steps_left -= 1
        if self.steps_left < 0:
            raise TooLarge
        after = game.clone()
        after.state.watcher = recorder = Recorder(self.table, deeds)
        after.choose(after.choices[index])
        if after.over or asking(after) in STEPS_OF_A_TURN:
            yield (), recorder.deeds, after
            return
        for answer in after.choices:
            for answers, all_deeds, end in self.outcomes(after, answer.index, recorder.deeds):
                yield (answer.label, *answers), all_deeds, end

    def obvious(self) -> list[Order]:
        """`apply` or `pass` whenever it is offered, and any of the rest in the order offered, with any answers."""
        found: dict[Node, Order] = {}
        seen = set()

        def walk(node: Node, order: Order, forgone: frozenset) -> None:
            if (node, forgone) in seen:
                return
            seen.add((node, forgone))
            if not node.steps:
                found.setdefault(node, order)
            passed: set[str] = set()
            for step in [step for step in node.steps if step.action in ("apply_roll", "keep_loot")] or node.steps:
                if step.extra is None:
                    walk(step.node, (*order, step), forgone)
                elif step.extra not in forgone:
                    walk(step.node, (*order, step), forgone | (passed - {step.extra}))
                    passed.add(step.extra)

        walk(self.root, (), frozenset())
        return list(found.values())

    def spares_nothing(self, order: Order) -> bool:
        """It leaves no result unused that could have been used."""
        last = order[-2].node if len(order) > 1 else self.root
        wasted = order[-1].action == "end_turn" and any(step.action == "apply_roll" for step in last.steps)
        return not wasted and not any(step.action in SPARING for step in order)


def extras(order: Order) -> Counter:
    return Counter(step.extra for step in order if step.extra)


def ledger(order: Order) -> tuple:
    deeds = deeds_of(order)
    counted = Counter((deed.sort, deed.card) for deed in deeds if deed.card or deed.sort in ("attack", "innate"))
    provoked = frozenset(deed.target for deed in deeds if deed.sort == "blow")
    reacted = Counter(deed.target for deed in deeds if deed.sort == "react")
    sparing = any(step.action in SPARING for step in order)
    return *(frozenset(counts.items()) for counts in (counted, reacted, extras(order))), provoked, sparing
