"""An action's choices: listing them, labelling one, and saying why the others are not offered."""

import ast
from functools import partial

from ...grammar import nodes
from ..checker import definitions as checked
from ..checker.types import Kind, item_of
from ..runtime import limits
from .calls import let, owned
from .effects import noted
from .events import build_event
from .expressions import declared_zone, is_zone, items, lower, told
from .linker import Linker
from .writer import ME, Lines, Writer


def link_action(linker: Linker, action: checked.Action) -> None:
    made, layout = linker.layout[action], linker.layout
    linker.attach(made, "perform", partial(build_event, linker, action, True))
    linker.attach(made, "offer", partial(_build_offer, linker, action, False))
    linker.attach(made, "explain", partial(_build_offer, linker, action, True), seldom=True)
    linker.attach(made, "label", partial(_build_label, linker, action), seldom=True)
    if action.notes:
        guarded = linker.guarded_twin
        guarded.attach(made, "notes", partial(_build_notes, guarded, action), seldom=True)
    early = _merged_early(linker, action)
    kinds = [action.kind, *(value.type for value in action.parameters if value not in early)]
    made.may_be_alike = any(isinstance(kind, Kind) and layout.may_be_alike(kind) for kind in kinds)
    if made.may_be_alike or _may_repeat(linker, action):
        for phase in made.phases:
            phase.merges = True


def _chooses(action: checked.Action) -> list[nodes.Choose]:
    return [line for line in action.heading if isinstance(line, nodes.Choose)]


def _may_repeat(linker: Linker, action: checked.Action) -> bool:
    """A list can hold one value twice, and a thing can have one ability twice."""
    sources = [line.source for line in _chooses(action)]
    return action.ability is not None or not all(_has_no_repeats(linker, source) for source in sources)


def _has_no_repeats(linker: Linker, source: nodes.Expression) -> bool:
    program = linker.program
    match source:
        case nodes.Binary(operator=".."):
            return True
        case nodes.Comprehension(item=nodes.Name() as item, clauses=(clause,)):
            return item.text == clause.name.text and _has_no_repeats(linker, clause.source)
        case nodes.Call() if isinstance(program.meaning.get(source.name), checked.BuiltIn):
            return source.name.text in ("cells", "neighbours", "distinct")
    meaning = program.meaning.get(source.name if isinstance(source, nodes.Field) else source)
    return isinstance(meaning, checked.Zone | checked.Constant) or (
        isinstance(meaning, checked.BuiltIn) and meaning.name == "players"
    )


def _merged_early(linker: Linker, action: checked.Action) -> list[checked.EventValue]:
    """The `choose` names whose alike things can be dropped at once, because nothing later could tell them apart."""
    program, found = linker.program, []
    for value, line in zip(action.parameters, _chooses(action), strict=True):
        later = action.heading[next(place for place, each in enumerate(action.heading) if each is line) + 1 :]
        read = line.condition or any(program.meaning.get(part) is value for each in later for part in nodes.walk(each))
        others = [action.kind, *(other.type for other in action.parameters if other is not value)]
        kind = value.type
        if isinstance(kind, Kind) and not read and not action.timed("forbid") and linker.layout.may_be_alike(kind):  # noqa: SIM102
            if str(program.type_of[line.source]).startswith("zone") and not any(
                isinstance(other, Kind) and other.overlaps(kind) for other in others
            ):
                found.append(value)
    return found


def _build_offer(linker: Linker, action: checked.Action, explaining: bool, name: str) -> Lines:
    writer = Writer(linker, action.node)
    body = owned(writer, action)
    early = _merged_early(linker, action)
    counters: Lines = []

    def refuse(reason: ast.expr | str, place: nodes.Node) -> Lines:
        chosen = [writer.local(value) for value in action.parameters if value in writer.locals]
        move = writer.py("(me, _0)", chosen) if len(chosen) == len(action.parameters) else None
        kept = (
            writer.lines("moves.append((_0, _1, _2))", move, reason, writer.constant(place.span)) if explaining else []
        )
        return kept + writer.lines("continue" if chosen else "return")

    def rest(start: int) -> Lines:
        lines: Lines = []
        for place, line in enumerate(action.heading[start:], start):
            here = writer.at(line)
            if isinstance(line, nodes.Let):
                lines += let(here, line)
            elif isinstance(line, nodes.Require):
                reason = (
                    lower(here, line.reason) if line.reason and explaining else f"It needs: {line.condition.span.text}"
                )
                lines += here.lines("if not _0:\n _1", lower(here, line.condition), refuse(reason, line))
            elif isinstance(line, nodes.Choose):
                value = writer.meaning(line.name)
                held = here.temporary()
                lines += here.lines("_0 = _1", held, _candidates(here, line, value in early))
                if explaining:
                    lines += here.lines("if not _0:\n _1", held, refuse(f"There is no {value.name} to choose.", line))
                if value is not action.parameters[0] or not is_zone(here, line.source):
                    tried = here.temporary()
                    counters.extend(here.lines("_0 = 0", tried))
                    lines += here.lines(
                        f"_0 += len(_1)\nif _0 > {limits.COMBINATIONS}: too_many_combinations()", tried, held
                    )
                variable, inside = writer.bind(value), []
                if line.condition:
                    unmet = refuse(f"It needs: {line.condition.span.text}", line)
                    inside = here.lines("if not _0:\n _1", lower(here, line.condition), unmet)
                lines += here.lines("state.steps -= len(_0)", held)
                return lines + here.lines("for _0 in _1:\n _2", variable, held, inside + rest(place + 1))
        return lines + _accept(writer, action, explaining)

    lines = rest(0)
    return writer.finish(name, ["state", ME, "moves"], body + counters + lines)


def offers_pairs(linker: Linker, phase: checked.Event) -> bool:
    """Whether a phase has one action, always live, and every pair from its two `choose` lines is a choice."""
    if len(phase.actions) != 1 or linker.layout[phase].merges:
        return False
    (action,) = phase.actions
    chooses = _chooses(action)
    read = (linker.program.meaning.get(part) for line in chooses for part in nodes.walk(line.source))
    return (
        len(chooses) == len(action.heading) == 2
        and not (action.kind or action.timed("forbid") or any(line.condition for line in chooses))
        and not any(value in action.parameters for value in read)
    )


def build_pairs(linker: Linker, action: checked.Action, name: str) -> Lines:
    """Stands in for `ask_action`, and hands over to it when there is no choice, or there are too many."""
    writer, early = Writer(linker, action.node), _merged_early(linker, action)
    writer.unit = action
    sources = [
        _candidates(writer.at(line), line, True)
        if value in early
        else writer.at(line).py("_0[:]", _candidates(writer.at(line), line, False))
        for value, line in zip(action.parameters, _chooses(action), strict=True)
    ]
    snippet = f"""
state.seat = player.index
moves = Pairs()
moves.live = _0
moves.firsts = firsts = _1
if firsts:
    moves.seconds = seconds = _2
    moves.size = size = len(firsts) * len(seconds)
    if 0 < size <= {limits.CHOICES}:
        state.options, state.frame = moves, (perform_pair, then, question, player, scope)
        return None
return ask_action(state, then, question, player, scope)
"""
    live = writer.constant((linker.layout[action], None, ()))
    return writer.finish(name, ["state", "then", "question", "player", "scope"], writer.lines(snippet, live, *sources))


def _candidates(writer: Writer, line: nodes.Choose, merging: bool) -> ast.expr:
    if merging:
        return writer.py("unlike(state, _0)", lower(writer, line.source))
    kind, zone = item_of(writer.type_of(line.source)), declared_zone(writer, line.source)
    in_the_open = zone is not None and zone.visibility == "open" and zone.kind in (None, writer.program.player)
    if isinstance(kind, Kind) and not in_the_open and writer.layout.may_be_unseen(kind):
        return writer.py("untelling(state, _0)", items(writer, line.source))
    return items(writer, line.source)


def _accept(writer: Writer, action: checked.Action, explaining: bool) -> Lines:
    chosen = [writer.local(value) for value in action.parameters]
    accepted = [] if explaining else writer.lines("moves.append((me, _0))", chosen)
    if not action.timed("forbid"):
        return accepted
    refused = writer.watched("forbade(state, live[0])")
    if explaining:
        reason = writer.py("live[0].description or _0 % live[0].name", "The rule '%s' forbids it.")
        refused = writer.lines("moves.append(((me, _0), _1, live[0].span))", chosen, reason)
    return writer.lines(
        "for live in values[_0]:\n if live[0].applies(state, live, _1):\n  _2\n  break\nelse:\n _3",
        writer.layout.slots[action, "forbid"],
        chosen,
        refused,
        accepted,
    )


def _build_label(linker: Linker, action: checked.Action, name: str) -> Lines:
    writer, node = Writer(linker, action.node), action.node
    body = owned(writer, action)
    chosen = [writer.bind(value) for value in action.parameters]
    parameters = ["state", ME, *(writer.locals[value] for value in action.parameters)]
    writer.lets = {writer.meaning(line.name): line for line in action.heading if isinstance(line, nodes.Let)}
    for line in writer.lets.values():
        body += let(writer.at(line), line)
    writer.masking = True
    if node.label is not None:
        text = lower(writer, node.label)
    else:
        words = writer.constant((node.name.text if node.name else action.name).replace("_", " "))
        text = told(writer, [words, *(part for value in chosen for part in (writer.constant(" "), value))])
    return writer.finish(name, parameters, body + writer.lines("return _0", text))


def _build_notes(linker: Linker, action: checked.Action, name: str) -> Lines:
    writer = Writer(linker, action.node)
    body = owned(writer, action)
    for value in action.parameters:
        writer.bind(value)
    parameters = ["state", ME, *(writer.locals[value] for value in action.parameters)]
    lets = [each for line in action.heading if isinstance(line, nodes.Let) for each in let(writer.at(line), line)]
    body += writer.lines("try:\n _0\nexcept Unseen: return []", lets) if lets else []
    return writer.finish(name, parameters, body + noted(writer, action.notes))
