"""Declares kinds, enums and symbols. They come first, since the other declarations name them."""

from collections.abc import Sequence

from ...grammar import nodes
from ...grammar.diagnostics import Diagnostic, RulebookError
from .. import ir
from ..runtime.values import PIPS, EnumValue
from .context import AnySymbol, Context
from .resolving import resolve_kind

_DEEPEST_KIND = 32
_MAX_FIELDS = 1_000_000


def placed(symbol: AnySymbol, node: nodes.Node, name: nodes.Name | None) -> AnySymbol:
    """Gives a symbol the place and the description of its declaration."""
    symbol.span = (name or node).span
    symbol.description = node.description if isinstance(node, nodes.Declaration) else ""
    return symbol


def declare_types(context: Context, declarations: Sequence[nodes.Declaration]) -> dict[ir.Kind, list[nodes.Kind]]:
    """Gives the blocks of each kind. Only the player can have several."""
    program = context.program
    blocks: dict[ir.Kind, list[nodes.Kind]] = {program.player: []}
    for node in declarations:
        if isinstance(node, nodes.Kind) and node.sort == "player":
            if program.player.node is None:
                placed(program.player, node, node.name).node = node
            blocks[program.player].append(node)
        elif isinstance(node, nodes.Kind):
            kind = placed(ir.Kind(node.name.text, node, program.thing), node, node.name)
            if context.declare(program.types, kind):
                blocks[kind] = [node]
        elif isinstance(node, nodes.Enum):
            _declare_enum(context, node)
    _link_parents(context, blocks)
    return blocks


def _declare_enum(context: Context, node: nodes.Enum) -> None:
    enum = placed(ir.Enum(node.name.text, node), node, node.name)
    if context.declare(context.program.types, enum):
        for place, name in enumerate(node.values):
            word = enum.words[name.text] = EnumValue(place, name.text)
            context.declare(context.program.values, ir.Constant(name.text, word, span=name.span, type=enum))


def declare_symbols(context: Context, declarations: Sequence[nodes.Declaration]) -> None:
    symbols = context.program.symbols
    symbols["pips"] = PIPS
    for name in (name for node in declarations if isinstance(node, nodes.Symbols) for name in node.names):
        word = symbols.setdefault(name.text, EnumValue(len(symbols), name.text))
        context.declare(context.program.values, ir.Constant(name.text, word, span=name.span, type=ir.SYMBOL))


def _link_parents(context: Context, blocks: dict[ir.Kind, list[nodes.Kind]]) -> None:
    program = context.program
    for kind, written in blocks.items():
        if written and (name := written[0].parent) and (parent := resolve_kind(context, name)):
            if parent.is_a(kind):
                context.error(name, f"'{kind}' extends itself", "A kind cannot be among its own parents.")
            elif parent is program.player:
                context.error(name, "nothing can extend Player", "Add to players in a 'player' block.")
            else:
                kind.parent = parent
    for kind, written in blocks.items():
        if len(list(kind.lineage())) > _DEEPEST_KIND + 1:
            context.error(written[0].name, f"this passes the limit of kinds {_DEEPEST_KIND} deep")
            kind.parent = program.thing
        assert kind.parent is not None
        kind.parent.children.append(kind)


def limit_fields(program: ir.Program) -> None:
    """Every kind and entry has all the fields of those above it, so a short text can ask for very many."""
    counts: dict[ir.Kind | None, int] = {None: 0}
    total = 0
    for kind in program.thing.family():
        counts[kind] = counts[kind.parent] + len(kind.members)
        total += counts[kind]
        if total > _MAX_FIELDS and kind.node is not None:
            message = f"this passes the limit of {_MAX_FIELDS:,} fields in all kinds and entries together"
            raise RulebookError([Diagnostic(kind.node.span, message)])
