"""The statements that neither pause nor hold a block."""

import ast
from collections.abc import Sequence
from functools import partial

from ...grammar import nodes
from ..checker import definitions as checked
from ..checker.types import TEXT, Kind, ListOf, ZoneOf, item_of
from ..runtime import limits
from . import calls
from .expecting import lower_expect
from .expressions import combined, comparable, is_zone, items, lower, running_slot, several, slot, stored_list, told
from .writer import SELF, Lines, Writer

_ZONES_OF = "[state.values[thing.at] for thing in _0]"


def lower_effect(writer: Writer, node: nodes.Statement) -> Lines:
    match node:
        case nodes.Let():
            return calls.let(writer, node)
        case nodes.Change():
            return _change(writer, node)
        case nodes.Move():
            return _move(writer, node)
        case nodes.Deal():
            source, target = _fitting(writer, node.source, node.target, lower(writer, node.source))
            return writer.lines(
                "if (count_ := _0) > 0: deal(state, count_, _1, _2)", lower(writer, node.count), source, target
            )
        case nodes.Draw():
            return _draw(writer, node)
        case nodes.Peek():
            return _bound(
                writer, node.name, "peek(state, _0, _1)", lower(writer, node.count), lower(writer, node.source)
            )
        case nodes.Reveal():
            return _reveal(writer, node)
        case nodes.Shuffle():
            zone, again = writer.reused(lower(writer, node.zone))
            return writer.lines("shuffle(state, _0)", zone) + _order_rules(writer, "[_0]", again)
        case nodes.Create():
            return _create(writer, node)
        case nodes.Destroy():
            return writer.lines("destroy(state, _0)", several(writer, node.what))
        case nodes.Reset():
            things, again = writer.reused(several(writer, node.what))
            return writer.lines("reset(state, _0)", things) + _order_rules(writer, _ZONES_OF, again)
        case nodes.Grant():
            return _grant(writer, node)
        case nodes.Revoke():
            return writer.lines("revoke(state, _0, _1)", several(writer, node.target), made(writer, node.ability))
        case nodes.Roll():
            count, secret = (
                lower(writer, node.count) if node.count else 1,
                node.secretly or node in writer.program.secret,
            )
            return _bound(writer, node.name, "roll(state, _0, _1, _2)", lower(writer, node.dice), count, secret)
        case nodes.Pick():
            secret = node.secretly or node in writer.program.secret
            return _bound(writer, node.name, "pick(state, _0, _1)", stored_list(writer, node.source), secret)
        case nodes.Say():
            return _say(writer, node)
        case nodes.PassTurn():
            return writer.lines("pass_turn(state, _0)", lower(writer, node.player))
        case nodes.Stop():
            return _leave(writer, writer.py("stop(state, _0)", made(writer, node.event)))
        case nodes.Cancel():
            return _leave(writer, writer.py("cancel(state, _0)", writer.constant(writer.layout[writer.unit.subject])))
        case nodes.EndGame():
            winners = several(writer, node.winners) if node.winners else writer.py("()")
            reason = lower(writer, node.reason) if node.reason else ""
            return _leave(writer, writer.py("end_game(state, _0, _1)", winners, reason))
        case nodes.Expect():
            return lower_expect(writer, node)
        case nodes.Display():
            parts = [part and lower(writer, part) for part in (node.title, node.value, node.most)]
            if node.style == "bar":  # `none` fails here, on its own line
                parts[1:] = [writer.py("_0 + 0", part) for part in parts[1:]]
            captions = node.caption and writer.helper(lambda inner: _captions(inner, node))
            panel = writer.py("Panel(_0, _1, _2, _3, _4, _5)", node.style, node.value.span.text, *parts, captions)
            room = writer.lines(f"if len(panels) >= {limits.PANELS}: board_too_long()")
            return room + writer.lines("try: panels.append(_0)\nexcept Unseen: pass", panel)
    raise AssertionError(node)


def _order_rules(writer: Writer, zones: str, of: ast.expr) -> Lines:
    """After a statement that may leave several things with rules undecided in one zone."""
    possible = writer.decides and any(
        zone.visibility == "hidden" and zone.node.in_play for zone in writer.program.zones
    )
    return writer.lines(f"order_rules(state, {zones})", of) if possible else []


def _say(writer: Writer, node: nodes.Say) -> Lines:
    text = lower(writer, node.text)
    text = text if writer.type_of(node.text) is TEXT else told(writer, [text])
    if not (writer.program.demands and writer.program.demands.say_may_decide(node)):
        return writer.watched("said(state, _0)", text)
    # The game must go the same way whether or not anyone listens.
    held = writer.temporary()
    return writer.lines("_0 = _1", held, text) + writer.watched("said(state, _0)", held)


def _captions(writer: Writer, node: nodes.Display) -> Lines:
    assert node.caption is not None
    source, item = items(writer, node.value), writer.bind(writer.meaning(node))
    held = writer.local(writer.meaning(node))
    each = writer.lines("try: found[_0] = _1\nexcept Unseen: pass", held, lower(writer, node.caption))
    return writer.lines("found = {}\nfor _0 in _1:\n _2\nreturn found", item, source, writer.charge(1) + each)


def noted(writer: Writer, notes: Sequence[nodes.Note]) -> Lines:
    """Returns the texts of the notes that apply, less any that reads what the viewer cannot see."""
    body = writer.lines("found = []")
    for note in notes:
        here = writer.at(note)
        state = here.py("viewed_copy(state)" if note.supposing else "state")
        function, held = here.function(partial(_note, note=note))
        body += here.lines("try: found.append(_0(_1, _2))\nexcept Unseen: pass", function, state, held)
    return body + writer.lines("return found")


def _note(writer: Writer, note: nodes.Note) -> Lines:
    supposed = _change(writer, note.supposing) if note.supposing else []
    test = lower(writer, note.condition) if note.condition else True
    return supposed + writer.lines("return _0 if _1 else _2", lower(writer, note.text), test, "")


def made(writer: Writer, name: nodes.Name) -> ast.expr:
    """The runtime's object for a name."""
    return writer.constant(writer.layout[writer.meaning(name)])


def _bound(writer: Writer, name: nodes.Name, snippet: str, *holes: object) -> Lines:
    value = writer.py(snippet, *holes)
    return writer.lines("_0 = _1", writer.bind(writer.meaning(name)), value)


def _leave(writer: Writer, frame: ast.expr) -> Lines:
    return writer.lines("return _0" if writer.segmented else "jump(_0)", frame)


def _change(writer: Writer, node: nodes.Change) -> Lines:
    name = node.target.name if isinstance(node.target, nodes.Field) else node.target
    target = writer.meaning(name)
    if target is None:
        return []
    if isinstance(target, checked.Local):
        return writer.lines("_0 = _1", writer.local(target), _new_value(writer, node, writer.local(target)))
    here, body = writer.at(node.target), []
    owner: ast.expr = writer.constant(None)
    if isinstance(target, checked.Field) and target.kind:
        owner = writer.temporary()
        body = writer.lines(
            "_0 = _1",
            owner,
            lower(writer, node.target.owner) if isinstance(node.target, nodes.Field) else writer.local(SELF),
        )
        place = slot(here, target, owner)
    elif isinstance(target, checked.EventValue):
        owner = writer.constant(writer.layout[target.owner])
        place = running_slot(here, target) if isinstance(node.target, nodes.Field) else slot(here, target, None)
    else:
        if isinstance(target, checked.PhaseValue):
            owner = writer.constant(writer.layout[target.among[0].owner])
        place = slot(here, target, None)
    return body + writer.lines(
        "slot = _0\nnew = _1\nif state.watcher is None: values[slot] = new\nelse: assign(state, _2, _3, slot, new)",
        place,
        _new_value(writer, node, writer.py("values[slot]")),
        owner,
        target.name,
    )


def _new_value(writer: Writer, node: nodes.Change, old: ast.expr) -> ast.expr:
    if node.verb == "set":
        return lower(writer, node.value)
    match writer.meaning(node):
        case "item":
            value = writer.py("(_0,)", comparable(writer, node.value))
        case "items":
            value = items(writer, node.value)
        case _:
            value = lower(writer, node.value)
    return combined(writer, "+" if node.verb == "add" else "-", writer.type_of(node.target), old, value)


def _fitting(
    writer: Writer, what: nodes.Expression, target: nodes.Expression, moved: ast.expr
) -> tuple[ast.expr, ast.expr]:
    """What is moved and where to, with a check in play unless the declarations show that it fits."""
    found, place = writer.type_of(what), lower(writer, target)
    kind = item_of(found) or found
    if isinstance(kind, Kind) and not _always_fits(writer, kind, target):
        return writer.py("fitting(state, _0, _1)", moved, place), place
    return moved, place


def _always_fits(writer: Writer, kind: Kind, target: nodes.Expression) -> bool:
    found = writer.type_of(target)
    zone = writer.meaning(target.name if isinstance(target, nodes.Field) else target)
    if isinstance(zone, checked.Zone):
        return zone.holds is not None and kind.is_a(zone.holds)
    # The place may be any zone or grid that its type allows, and some of those may take less.
    places = [each for each in writer.program.zones if isinstance(found, ZoneOf) or each.node.sort == "grid"]
    wanted = getattr(found, "item", None) if isinstance(found, ZoneOf) else writer.program.thing
    return all(kind.is_a(each.holds) for each in places if each.holds and wanted and each.holds.is_a(wanted))


def _move(writer: Writer, node: nodes.Move) -> Lines:
    what, target = _fitting(writer, node.what, node.target, lower(writer, node.what))
    found = writer.type_of(node.what)
    function = "move_zone" if isinstance(found, ZoneOf) else "move_all" if isinstance(found, ListOf) else "move"
    return writer.lines(f"{function}(state, _0, _1, _2)", what, target, node.on_top)


def _draw(writer: Writer, node: nodes.Draw) -> Lines:
    drawn = writer.temporary()
    body = writer.lines("_0 = draw(state, _1)", drawn, lower(writer, node.source))
    if node.target is not None:
        moved, target = _fitting(writer, node.source, node.target, drawn)
        body += writer.lines("if _0 is not None: move(state, _1, _2)", drawn, moved, target)
    return body + _bound(writer, node.name, "_0", drawn)


def _reveal(writer: Writer, node: nodes.Reveal) -> Lines:
    viewers = several(writer, node.viewers) if node.viewers else None
    if is_zone(writer, node.what):
        # Seeing a shuffled zone settles its order.
        things = writer.py("peek(state, len(_0), _1)", items(writer, node.what), lower(writer, node.what))
    else:
        things = several(writer, node.what)
    return writer.lines("reveal(state, _0, _1)", things, viewers)


def _create(writer: Writer, node: nodes.Create) -> Lines:
    kind, given = writer.meaning(node.kind), dict(writer.meaning(node))
    own_name = kind.member("name")
    named = given.pop("name", None) or (given.get(own_name.root) if own_name else None)
    name = told(writer, [lower(writer, named)]) if named else kind.name
    fields = writer.py("{}")
    assert isinstance(fields, ast.Dict)
    fields.keys = [writer.constant(writer.layout[field]) for field in given]
    fields.values = [lower(writer, value) for value in given.values()]
    target = lower(writer, node.target)
    thing = writer.py("create(state, _0, _1, _2, _3)", made(writer, node.kind), name, fields, target)
    if not _always_fits(writer, kind, node.target):
        thing = writer.py("fitting(state, _0, (_1))", thing, target)
    return _bound(writer, node.name, "_0", thing) if node.name else writer.lines("_0", thing)


def _grant(writer: Writer, node: nodes.Grant) -> Lines:
    ability = writer.meaning(node.ability)
    given = calls.arguments(writer, node, ability.parameters)
    grant = writer.py(
        "Grant(_0, (_1,), _2)", made(writer, node.ability), given, node.during and made(writer, node.during)
    )
    things, again = writer.reused(several(writer, node.target))
    things = writer.py("of_kind(_0, _1)", things, writer.constant(writer.layout[ability.kind]))
    return writer.lines("grant(state, _0, _1)", things, grant) + _order_rules(writer, _ZONES_OF, again)
