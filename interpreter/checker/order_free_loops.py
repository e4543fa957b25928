"""Recognises the `for` loops that only count, test or change each thing by itself, and so go alike in any order."""

from ...grammar import nodes
from .definitions import Define, Member, PhaseValue, Program
from .types import NUMBER

_HARMLESS = (nodes.For, nodes.If, nodes.Let, nodes.Change)
_LITERALS = (nodes.Number, nodes.Flag)


def is_order_free(program: Program, loop: nodes.For) -> bool:
    """Whether no turn of the loop can read what another wrote, and the order of their writing cannot show."""
    parts = [part for line in (loop.condition, *loop.body) if line for part in nodes.walk(line)]
    if any(isinstance(part, nodes.Statement) and not isinstance(part, _HARMLESS) for part in parts):
        return False
    item = program.meaning[loop.name]
    own = {id(part.name) for part in parts if isinstance(part, nodes.Field) and program.meaning.get(part.owner) is item}
    ways: dict[object, set[object]] = {}
    targets: set[int] = set()
    for line in (part for part in parts if isinstance(part, nodes.Change)):
        name = line.target.name if isinstance(line.target, nodes.Field) else line.target
        if id(name) in own:
            way: object = "each thing's own"
        elif line.verb != "set" and program.type_of[line.target] is NUMBER:
            way = "a total"
        elif line.verb == "set" and isinstance(line.value, _LITERALS):
            way = line.value
        else:
            return False
        ways.setdefault(_meant(program, name), set()).add(way)
        targets.add(id(name))
    for part in parts:
        if isinstance(part, nodes.Name) and id(part) not in targets:
            meant = _meant(program, part)
            reads_another = meant in ways and not (id(part) in own and ways[meant] == {"each thing's own"})
            if reads_another or isinstance(meant, Define) or part.text in ("can", "full", "join"):
                return False
    # A thing in a text is worded by its `show`, which may read anything.
    is_worded = any(isinstance(part, nodes.Text) and any(nodes.children(part)) for part in parts)
    return not is_worded and all(len(each) == 1 for each in ways.values())


def _meant(program: Program, name: nodes.Node) -> object:
    meaning = program.meaning.get(name)
    return (
        meaning.root
        if isinstance(meaning, Member)
        else meaning.among[0]
        if isinstance(meaning, PhaseValue)
        else meaning
    )
