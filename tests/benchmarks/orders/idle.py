"""Choices that do nothing, and choices that do the same as another."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from .search import Node, Search, Step

SPENDING = ("use_skill", "release_skill", "use_plan", "use_loot")


def by_label(node: Node) -> dict[str, list[Step]]:
    found = defaultdict(list)
    for step in node.steps:
        found[step.label].append(step)
    return found


def does_nothing(node: Node, step: Step) -> bool:
    """Nothing but its price has changed by the time that the card has worked."""
    use = next((deed for deed in step.deeds if deed.sort == "use"), None)
    if use is None or any(deed.sort in ("attack", "react", "effect") for deed in step.deeds):
        return False
    before, after = use.scene, step.node.scene
    changed = {key for key, _ in before.measures.items() ^ after.measures.items() if key[2] != use.name}
    return not changed and before.cells == after.cells and after.hits <= before.hits


def idle_choices(search: Search) -> Iterator[tuple[str, bool]]:
    """Each time that a card is offered: its label, and whether it does nothing however it is aimed."""
    for node in [search.root, *search.nodes.values()]:
        for label, steps in by_label(node).items():
            if steps[0].action in SPENDING:
                yield label, all(does_nothing(node, step) for step in steps)


def twin_choices(search: Search) -> Iterator[tuple[tuple[str, str], bool]]:
    """Each time that two actions are offered together: their names, and whether they lead to the same states."""
    for node in [search.root, *search.nodes.values()]:
        ends = [(steps[0].action, {step.node.key for step in steps}) for steps in by_label(node).values()]
        for (one, its_ends), (other, other_ends) in combinations(ends, 2):
            yield (one, other), its_ends == other_ends
