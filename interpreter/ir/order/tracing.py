"""Runs the analysis, and warns where pure code sees a shuffled zone in printed order."""

from collections.abc import Collection, Mapping

from ....grammar.diagnostics import Diagnostic
from ... import ir
from .demands import Code, Demands, PureRoot, Use
from .statements import OrderInStatements


def trace_program(
    program: ir.Program, decides: bool, copies: Mapping[ir.Card, int]
) -> tuple[Demands | None, list[Diagnostic]]:
    """The demands, unless nothing is to be decided, and the warnings.

    A game that was saved in the first edition of the language never `decides`, so that it goes on as it began.
    """
    reads = OrderInStatements(program, Demands(copies))
    if not reads.hidden:
        return None, []
    reads.of_program()
    shuffled = [zone.holds for zone in reads.shuffled if zone.holds]
    reads.demands.searches = {each for each in reads.demands.searches if any(map(each[0].overlaps, shuffled))}
    if not decides:
        ignored = _in_printed_order(reads.demands, reads.statements, reads.shuffled)
        return None, [_ignored_shuffle(zone, node) for zone, node in ignored.items()]
    warnings: dict[ir.Expression, Diagnostic] = {}
    for root in reads.roots:
        _note_probe(reads.demands, root, reads.shuffled)
        for zone, node in _in_printed_order(reads.demands, root.code, reads.shuffled).items():
            if node not in warnings:
                warnings[node] = _printed_order(program, zone, node, root)
    return reads.demands, list(warnings.values())


def trace_block(program: ir.Program, demands: Demands, block: ir.Block) -> None:
    """Adds a scenario or an edit. Running it shows whether its `expect` lines relied on printed order."""
    reads = OrderInStatements(program, demands)
    reads.of_block(block)
    for root in reads.roots:
        _note_probe(demands, root, reads.hidden)


def _note_probe(demands: Demands, root: PureRoot, shuffled: Collection[ir.Zone]) -> None:
    reach = demands.reach.get(Use(root.code, False), {})
    if seen := [zone for zone, sort in reach if sort != "position" and zone in shuffled]:
        # All that counts about an invariant is whether it holds, so it is tried as a whole.
        whole = root.unit if isinstance(root.unit, ir.Invariant) else root.node
        demands.probed[whole] = list(dict.fromkeys([*demands.probed.get(whole, ()), *seen]))


def _in_printed_order(demands: Demands, code: Code, among: Collection[ir.Zone]) -> dict[ir.Zone, ir.Expression]:
    reach = demands.reach.get(Use(code, False), {})
    return {zone: node for (zone, sort), node in reach.items() if sort == "list" and zone in among}


def _ignored_shuffle(zone: ir.Zone, node: ir.Expression) -> Diagnostic:
    message = f"this game was saved by a release that ignored the shuffle of '{zone.name}' here"
    return Diagnostic(node.span, message, "It goes on as it began. A new game deals in shuffled order.", "warning")


def _printed_order(program: ir.Program, zone: ir.Zone, node: ir.Expression, root: PureRoot) -> Diagnostic:
    message = (
        f"this sees '{zone.name}' in printed order even when it is shuffled, since {root.role} cannot decide cards"
    )
    hint = f"Decide them first, as in 'peek 3 from {zone.name} as top'. Keep the result in a track, and read that."
    if isinstance(root.node, ir.Define):
        span, parts = root.node.node.span, ir.walk(*program.define_code[root.node])
    else:
        span, parts = root.node.span, ir.walk(root.node)
    return Diagnostic(node.span, message, hint, "warning", () if node in parts else ((span, "it is read from"),))
