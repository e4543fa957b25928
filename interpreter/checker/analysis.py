"""What follows from who calls whom: recursion, which code can pause, what calls cost, and the order of first values."""

from collections.abc import Iterable, Iterator

from .. import ir
from ..runtime import limits
from .context import Context

NODES_IN_A_STEP = 16
_FREE_WORK = 40 * NODES_IN_A_STEP
_TALLEST = 40


def analyse(context: Context, units: Iterable[ir.Unit]) -> None:
    """Fills in what each unit's place in the call graph decides, for these units and all that they call."""
    work: dict[ir.Unit, int] = {}  # the nodes that one call runs without being charged for them
    height: dict[ir.Unit, int] = {}  # the longest chain of calls that it puts on Python's stack
    depth: dict[ir.Unit, int] = {}  # the longest chain of events and rules, even by way of the trampoline
    for group in components(units):
        members = set(group)
        outside = [(callee, count) for unit in group for callee, count in unit.calls.items() if callee not in members]
        recursive = len(group) > 1 or group[0] in group[0].calls
        fields = [unit for unit in group if isinstance(unit, ir.Field)]
        context.program.fields += fields
        if fields and recursive:
            context.error(fields[0].span, f"the first value of '{fields[0].name}' depends on itself")
        plays = isinstance(group[0], ir.Event) or (isinstance(group[0], ir.Rule) and group[0].timing != "modify")
        below = [
            callee for callee, _ in outside if isinstance(callee, ir.Event | ir.Rule if plays else ir.Define | ir.Rule)
        ]
        tallness = max((height[callee] for callee in below), default=0) + (plays or isinstance(group[0], ir.Define))
        deepest = plays + max((depth[callee] for callee in below), default=0)
        if deepest == limits.FRAMES + 1 and isinstance(group[0], ir.Event | ir.Rule):
            context.error(group[0].span, f"this passes the limit of {limits.FRAMES:,} frames inside one another")
        pauses = plays and (recursive or any(unit.pauses for unit in group + below))
        for unit in group:
            unit.recursive, unit.pauses = recursive, unit.pauses or pauses
            if isinstance(unit, ir.Event) and tallness > _TALLEST:
                unit.tall = unit.pauses = True
            if isinstance(unit, ir.Define) and tallness == limits.DEFINE_DEPTH + 1:
                context.error(unit.span, f"this passes the limit of defines {limits.DEFINE_DEPTH} deep")
            depth[unit] = deepest
            height[unit] = 0 if unit.tall or (plays and recursive) else tallness
            # Reading a field costs nothing, however its first value was worked out.
            calls = (work.get(callee, 0) * count for callee, count in unit.calls.items())
            work[unit] = 0 if isinstance(unit, ir.Field) else unit.size + sum(calls)
            if isinstance(unit, ir.Define | ir.Event | ir.Rule) and (work[unit] > _FREE_WORK or recursive):
                unit.steps, work[unit] = 1 + work[unit] // NODES_IN_A_STEP, 1


def components(units: Iterable[ir.Unit]) -> Iterator[list[ir.Unit]]:
    """The groups that call one another, each after those that it calls (Tarjan's algorithm, without recursion)."""
    number: dict[ir.Unit, int] = {}
    lowest: dict[ir.Unit, int] = {}
    open_units: list[ir.Unit] = []
    for root in units:
        path = [] if root in number else [(root, iter(root.calls))]
        while path:
            unit, callees = path[-1]
            if unit not in number:
                number[unit] = lowest[unit] = len(number)
                open_units.append(unit)
            for callee in callees:
                if callee not in number:
                    path.append((callee, iter(callee.calls)))
                    break
                if callee in lowest:
                    lowest[unit] = min(lowest[unit], number[callee])
            else:
                path.pop()
                if path:
                    lowest[path[-1][0]] = min(lowest[path[-1][0]], lowest[unit])
                if lowest[unit] == number[unit]:
                    group: list[ir.Unit] = []
                    while unit in lowest:
                        group.append(open_units.pop())
                        del lowest[group[-1]]
                    yield group
