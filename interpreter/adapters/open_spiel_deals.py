"""Fresh deals as lists of OpenSpiel's actions, which its information-set search needs."""

from ..game.errors import SetupError
from ..game.history import ChanceResult, Fated, Past, Start, blank, forcing, noting, perform, split, steps_of
from ..game.knowing import history_of
from .open_spiel_tree import TreeNode


def fresh_actions(node: TreeNode, seat: int, seed: int) -> list[int]:
    """The actions of a history that the seat cannot tell from the one that led to a node."""
    tree, rules = node.tree, node.tree.spaces.rules
    if node.outcomes or seat not in range(tree.spaces.players):
        raise SetupError(f"a fresh deal is for a seat from 0 to {tree.spaces.players - 1}, and not at a chance node")
    start = Start(tree.spaces.players, dict(rules.options), 0)
    past = _past(node, start)
    if (replay := rules.knower.deal(past, seat, seed, strict=True).result) is not None:
        past = history_of(replay, start)
    actions, node, state = list[int](), tree.root, blank(rules.engine, start)

    def take(action: int) -> TreeNode:
        actions.append(action)
        return tree.child(node, action)

    for link in steps_of(past):
        (act, outcomes), noted = split(link.step), list[ChanceResult]()
        state.oracle = noting(forcing(outcomes or ()), noted)
        perform(rules.engine, state, act)
        if isinstance(act, int):
            action, places = next((action, places) for action, places in node.legal.items() if act in places)
            node = take(action)
            if len(places) > 1:
                node = take(places.index(act))
        for chance, place in noted:
            if len(chance.outcomes) > 1:
                node = take(next(action for action, outcome in node.outcomes.items() if place in outcome.alike))
    return actions


def _past(node: TreeNode, start: Start) -> Past:
    unknown, last = [], node.before
    while last is not None and last.past is None:
        unknown.append(last)
        last = last.before
    for each in [*reversed(unknown), node] if node.past is None else []:
        noted = list[ChanceResult]()
        each.run(noted=noted)
        step = Fated(start if each.place is None else each.place, tuple(result.place for result in noted))
        each.past = Past(each.before.past if each.before else None, step)
    assert node.past is not None
    return node.past
