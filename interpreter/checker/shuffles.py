"""Makes sure that no shuffle is ignored: statements decide the order that they need, and pure code is warned of."""

from collections.abc import Collection

from ...grammar import nodes
from .definitions import Program, Zone
from .demands import Code, Demands, PureRoot
from .order_reads import OrderReads
from .scope import Findings


def trace_shuffles(findings: Findings, decides: bool) -> Demands | None:
    """What lowering needs to decide shuffled zones. A game that was saved before they were decided does without."""
    reads = OrderReads(findings.program, Demands())
    if not reads.hidden:
        return None
    reads.of_program()
    if not decides:
        for zone, node in _in_printed_order(reads.demands, reads.statements, reads.shuffled).items():
            message = f"this game was saved by a release that ignored the shuffle of '{zone.name}' here"
            findings.warn(node, message, "It goes on as it began. A new game deals in shuffled order.")
        return None
    warned: set[int] = set()
    for root in reads.roots:
        _note_probe(reads.demands, root, reads.shuffled)
        for zone, node in _in_printed_order(reads.demands, root.code, reads.shuffled).items():
            if id(node) not in warned:
                warned.add(id(node))
                _warn(findings, zone, node, root)
    return reads.demands


def trace_block(program: Program, block: nodes.Block) -> None:
    """The same for a scenario or an edit. Running it shows whether its `expect` lines relied on printed order."""
    if program.demands:
        reads = OrderReads(program, program.demands)
        reads.of_block(block)
        for root in reads.roots:
            _note_probe(program.demands, root, reads.hidden)


def _note_probe(demands: Demands, root: PureRoot, shuffled: Collection[Zone]) -> None:
    reach = demands.reach.get((root.code, False), {})
    if seen := [zone for zone, sort in reach if sort != "position" and zone in shuffled]:
        # All that counts about an invariant is whether it holds, so it is tried as a whole.
        whole = root.unit.node if root.unit and isinstance(root.unit.node, nodes.Invariant) else root.node
        demands.probed[whole] = {*seen, *(demands.probed.get(whole) or ())}


def _in_printed_order(demands: Demands, code: Code, among: Collection[Zone]) -> dict[Zone, nodes.Expression]:
    reach = demands.reach.get((code, False), {})
    return {zone: node for (zone, sort), node in reach.items() if sort == "list" and zone in among}


def _warn(findings: Findings, zone: Zone, node: nodes.Expression, root: PureRoot) -> None:
    message = (
        f"this sees '{zone.name}' in printed order even when it is shuffled, since {root.role} cannot decide cards"
    )
    hint = f"Decide them first, as in 'peek 3 from {zone.name} as top'. Keep the result in a track, and read that."
    is_apart = all(part is not node for part in nodes.walk(root.node))
    findings.warn(node, message, hint, *[(root.node.span, "it is read from")] * is_apart)
